from pathlib import Path

from support.workflow import jobs_run, snakemake
from support.youtube import QUICK
from vidcause import load_reason_groups, load_statements
from vidcause.whyact.mining.actions import read_actions
from vidcause.whyact.mining.demo import as_vtt, speak

SAID = [
    ["Welcome back to my little flat.", "I oiled the gate because it was squeaking.", "That is all for today."],
    ["I oil the hinges because they squeak.", "I asked my son to help, and it is so nice because the sun is out."],
]


def test_statements_their_groups_and_the_report_need_no_video(tmp_path, youtube):
    ids = [youtube.add(f"vlog000000{n}", seconds=20, manual={"en": {"vtt": as_vtt(speak(SAID[n]))}}) for n in (0, 1)]
    whyact = {"vlogs": [youtube.channel("vlogs", ids)], "speech_model": None, "similarity": {"min_cosine": 0.4}}
    config = {"download": QUICK, "whyact": whyact}
    snakemake(tmp_path, config, "statements")

    assert load_statements()[["video_id", "verb", "action", "reason", "marker"]].to_numpy().tolist() == [
        [ids[0], "oil", "oiled the gate", "it was squeaking", "because"],
        [ids[1], "oil", "oil the hinges", "they squeak", "because"],
    ]
    assert load_reason_groups()[["action", "count", "videos"]].to_numpy().tolist() == [["oil", 2, 2]]
    assert list(read_actions(Path("results/whyact/stated_actions.csv"))) == ["oil"]
    assert "<q>they squeak</q>" in Path("results/report/statements.html").read_text()
    assert not youtube.asked("media")

    whyact["statements"] = {"min_confidence": 0.9}
    rerun = jobs_run(snakemake(tmp_path, config, "statements", "--dry-run"))
    assert rerun == ["collect_statements", "build_report", "statements"]
