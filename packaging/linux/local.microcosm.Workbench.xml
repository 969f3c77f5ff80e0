<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-microcosm">
    <comment>Microcosm Workbench run</comment>
    <icon name="local.microcosm.Workbench"/>
    <glob pattern="*.microcosm"/>
  </mime-type>
</mime-info>
