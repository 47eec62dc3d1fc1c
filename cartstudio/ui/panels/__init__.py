"""The side bar and the tabs under the tree."""
