"""What growing does in its own way for classes and for numbers. Every outcome uses one."""
