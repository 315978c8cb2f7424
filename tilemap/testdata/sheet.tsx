<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="sheet" tilewidth="4" tileheight="4" spacing="1" margin="1" tilecount="6" columns="3">
 <image source="sheet.png" trans="ff00ff" width="16" height="11"/>
 <tile id="1" type="slope">
  <objectgroup>
   <object id="1" x="0" y="4"><polygon points="0,0 4,0 4,-4"/></object>
  </objectgroup>
 </tile>
 <tile id="2" type="plank">
  <properties><property name="one_way" type="bool" value="true"/></properties>
  <objectgroup><object id="1" x="0" y="0" width="4" height="1"/></objectgroup>
 </tile>
 <tile id="3" type="coin">
  <properties><property name="worth" type="int" value="5"/></properties>
  <animation><frame tileid="3" duration="100"/><frame tileid="4" duration="200"/></animation>
 </tile>
</tileset>
