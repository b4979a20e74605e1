"""The full screen. app.py puts the parts together; each other file draws one."""
