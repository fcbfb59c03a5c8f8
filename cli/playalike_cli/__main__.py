from playalike_cli.main import main

main()
