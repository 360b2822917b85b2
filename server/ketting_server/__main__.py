from ketting_server.cli import main

main()
