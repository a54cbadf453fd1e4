<?xml version="1.0" encoding="utf-8"?>
<abapGit version="v1.0.0" serializer="LCL_OBJECT_FUGR" serializer_version="v1.0.0">
 <asx:abap xmlns:asx="http://www.sap.com/abapxml" version="1.0">
  <asx:values>
   <INCLUDES><SOBJ_NAME>LZMATHF01</SOBJ_NAME><SOBJ_NAME>LZMATHTOP</SOBJ_NAME><SOBJ_NAME>SAPLZMATH</SOBJ_NAME></INCLUDES>
   <FUNCTIONS>
    <item>
     <FUNCNAME>Z_INVERT</FUNCNAME>
     <IMPORT><RSIMP><PARAMETER>IV_NUMBER</PARAMETER><TYP>I</TYP></RSIMP></IMPORT>
     <EXPORT><RSEXP><PARAMETER>EV_RESULT</PARAMETER><TYP>I</TYP></RSEXP></EXPORT>
    </item>
   </FUNCTIONS>
  </asx:values>
 </asx:abap>
</abapGit>
