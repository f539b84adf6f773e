from dimscope.cli import main

main()
