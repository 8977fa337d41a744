@node "%~dp0likeness" %*
