"""Published methods to compare a debate with: IRB and situation testing."""
