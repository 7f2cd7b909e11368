from lgi.commands.main import main

main()
