<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="16" tileheight="16" tilecount="16" columns="8">
 <image source="tiles.png" width="128" height="32"/>
 <tile id="2">
  <objectgroup><object id="1" x="0" y="16"><polygon points="0,0 16,0 16,-16"/></object></objectgroup>
 </tile>
 <tile id="4" type="plank">
  <properties><property name="one_way" type="bool" value="true"/></properties>
  <objectgroup><object id="1" x="0" y="0" width="16" height="4"/></objectgroup>
 </tile>
 <tile id="5" type="spikes">
  <objectgroup><object id="1" x="1" y="10" width="14" height="6"/></objectgroup>
 </tile>
 <tile id="8" type="coin">
  <properties><property name="sensor" type="bool" value="true"/></properties>
  <objectgroup><object id="1" x="3" y="3" width="10" height="10"/></objectgroup>
  <animation>
   <frame tileid="8" duration="300"/>
   <frame tileid="9" duration="100"/>
   <frame tileid="10" duration="100"/>
   <frame tileid="11" duration="100"/>
  </animation>
 </tile>
 <tile id="12">
  <animation>
   <frame tileid="12" duration="250"/>
   <frame tileid="13" duration="250"/>
  </animation>
 </tile>
 <tile id="14" type="burrow"/>
</tileset>
