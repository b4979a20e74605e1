"""Other people's layouts, in and out. reader.py is the one way in."""
