@echo off
rem ./dev for cmd and PowerShell. Python's own installer puts py on the PATH, and others python.
setlocal
set interpreter=python
py -3 -c pass >nul 2>nul && set interpreter=py -3
%interpreter% "%~dp0dev" %*
exit /b %errorlevel%
