<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gaapp-project">
    <comment>gaapp project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="gaapp"/>
    <glob pattern="*.gaapp"/>
  </mime-type>
</mime-info>
