from vidcause.cli import main

main()
