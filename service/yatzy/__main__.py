from yatzy.cli.commands import main

main()
