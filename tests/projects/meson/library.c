int NAME(int value) { return value + 1; }
