; Inno Setup's recipe. After freeze.py: iscc /DVersion=0.1.0 packaging\windows\installer.iss

#define Name "Microcosm Workbench"
#define Window "{app}\microcosm-workbench.exe"

[Setup]
AppId=local.microcosm.Workbench
AppName={#Name}
AppVersion={#Version}
DefaultDirName={autopf}\{#Name}
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
UninstallDisplayIcon={#Window}
SourceDir=..\..
LicenseFile=LICENSE
OutputDir=dist
OutputBaseFilename=microcosm-workbench-{#Version}-windows-x64
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An upgrade must not mix two versions' libraries.
Type: filesandordirs; Name: "{app}\_internal"
Type: filesandordirs; Name: "{app}\cpu-runtime"

[Files]
Source: "build\frozen\microcosm-workbench\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\{#Name}"; Filename: "{#Window}"
Name: "{autoprograms}\{#Name} (safe mode)"; Filename: "{#Window}"; Parameters: "--safe-mode"

[Registry]
Root: HKA; Subkey: "Software\Classes\.microcosm"; ValueType: string; ValueData: "Microcosm.Run"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Microcosm.Run"; ValueType: string; ValueData: "{#Name} run"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Microcosm.Run\DefaultIcon"; ValueType: string; ValueData: "{#Window},0"
Root: HKA; Subkey: "Software\Classes\Microcosm.Run\shell\open\command"; ValueType: string; ValueData: """{#Window}"" ""%1"""

[Run]
Filename: "{#Window}"; Description: "Start {#Name}"; Flags: nowait postinstall skipifsilent
