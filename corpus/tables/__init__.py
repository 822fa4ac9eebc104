"""Refreshing the tables in signatures/tables from the data that their vendors publish."""
