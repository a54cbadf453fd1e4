<?xml version="1.0" encoding="utf-8"?>
<abapGit version="v1.0.0" serializer="LCL_OBJECT_FUGR" serializer_version="v1.0.0">
 <asx:abap xmlns:asx="http://www.sap.com/abapxml" version="1.0">
  <asx:values>
   <FUNCTIONS>
    <item>
     <FUNCNAME>Z_MM_PLANT_BUFFER</FUNCNAME>
     <IMPORT>
      <RSIMP><PARAMETER>IV_WERKS</PARAMETER><TYP>CHAR4</TYP></RSIMP>
      <RSIMP><PARAMETER>IV_FABKL</PARAMETER><TYP>CHAR2</TYP></RSIMP>
     </IMPORT>
    </item>
    <item>
     <FUNCNAME>Z_MM_PLANT_CALENDAR</FUNCNAME>
     <IMPORT>
      <RSIMP><PARAMETER>IV_WERKS</PARAMETER><TYP>CHAR4</TYP></RSIMP>
     </IMPORT>
     <EXPORT>
      <RSEXP><PARAMETER>EV_FABKL</PARAMETER><TYP>CHAR2</TYP></RSEXP>
     </EXPORT>
     <EXCEPTION>
      <RSEXC><EXCEPTION>NOT_FOUND</EXCEPTION></RSEXC>
     </EXCEPTION>
    </item>
   </FUNCTIONS>
  </asx:values>
 </asx:abap>
</abapGit>
