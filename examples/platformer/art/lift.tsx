<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="lift" tilewidth="48" tileheight="8" tilecount="1" columns="0">
 <tile id="0" type="lift">
  <properties><property name="one_way" type="bool" value="true"/></properties>
  <image source="lift.png" width="48" height="8"/>
 </tile>
</tileset>
