from blockray.cli.app import main

main()
