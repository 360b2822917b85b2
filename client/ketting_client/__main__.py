from ketting_client.cli import main

main()
