"""Debates about whether a classifier treats people like one person worse."""
