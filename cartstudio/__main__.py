from cartstudio.ui.launch import main

main()
