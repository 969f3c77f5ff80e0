name: Installers

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    strategy:
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: sh packaging/build-installer.sh
      - run: sudo sh packaging/test-installer.sh
      - uses: actions/upload-artifact@v4
        with:
          name: linux-${{ runner.arch }}
          path: dist/

  windows:
    runs-on: windows-2022
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Freeze and pack
        shell: bash
        run: |
          python -m venv build/freezer
          build/freezer/Scripts/python -m pip install --constraint packaging/constraints.txt ".[freeze]"
          build/freezer/Scripts/python packaging/frozen/freeze.py
          version=$(build/frozen/microcosm-workbench/microcosm --version | tr -d '\r')
          MSYS_NO_PATHCONV=1 iscc "/DVersion=$version" 'packaging\windows\installer.iss'
      - name: Install and try
        shell: pwsh
        run: |
          $folder = "$env:RUNNER_TEMP\Microcosm Workbench"
          Start-Process (Get-Item dist\*.exe).FullName -Wait -ArgumentList "/VERYSILENT /CURRENTUSER /DIR=`"$folder`""
          # The runner is elevated, and there OpenCL's loader trusts only the registry.
          reg add HKLM\SOFTWARE\Khronos\OpenCL\Vendors /f /t REG_DWORD /d 0 /v "$folder\cpu-runtime\intelocl64.dll"
          # It has no graphics driver either.
          $env:QT_OPENGL = "software"
          $env:VISPY_GL_LIB = "$folder\_internal\PySide6\opengl32sw.dll"
          build\freezer\Scripts\python packaging\frozen\smoke_test.py "$folder\microcosm.exe"
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/

  macos:
    strategy:
      matrix:
        include:
          - os: macos-15-intel
            limits: ""
          # Virtual machines on Apple silicon offer no OpenCL.
          - os: macos-15
            limits: --no-device
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Freeze and pack
        run: |
          python -m venv build/freezer
          build/freezer/bin/python -m pip install --constraint packaging/constraints.txt ".[freeze]"
          build/freezer/bin/python packaging/frozen/freeze.py
          sh packaging/macos/make-dmg.sh
      - name: Mount and try
        run: |
          hdiutil attach -mountpoint "$RUNNER_TEMP/image" dist/*.dmg
          build/freezer/bin/python packaging/frozen/smoke_test.py ${{ matrix.limits }} \
            "$RUNNER_TEMP/image/Microcosm Workbench.app/Contents/MacOS/microcosm"
      - uses: actions/upload-artifact@v4
        with:
          name: macos-${{ runner.arch }}
          path: dist/
