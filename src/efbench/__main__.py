from efbench.cli import main

main()
