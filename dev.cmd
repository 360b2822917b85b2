@echo off
rem ./dev for cmd and PowerShell. Python's own installer puts py on the PATH, and others python.
setlocal
set interpreter=py -3
py -3 -c pass >nul 2>nul
if errorlevel 1 set interpreter=python
%interpreter% "%~dp0dev" %*
exit /b %errorlevel%
