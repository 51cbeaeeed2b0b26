from reviewlens.cli.main import main

main()
