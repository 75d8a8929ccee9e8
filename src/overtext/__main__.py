from overtext.cli import main

main()
