from vnutri.cli import main

main()
