from vidcause.changeit.methods.baselines import ZeroShot as Guided
