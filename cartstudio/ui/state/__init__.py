"""The open project and how it is viewed. Widgets hold no state of their own."""
