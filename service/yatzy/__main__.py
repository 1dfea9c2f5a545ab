from yatzy.cli import main

main()
