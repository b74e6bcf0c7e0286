"""Answers and reviews, written for people: a module for each kind of answer."""
