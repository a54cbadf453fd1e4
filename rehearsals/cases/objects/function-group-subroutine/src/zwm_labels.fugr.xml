<?xml version="1.0" encoding="utf-8"?>
<abapGit version="v1.0.0" serializer="LCL_OBJECT_FUGR" serializer_version="v1.0.0">
 <asx:abap xmlns:asx="http://www.sap.com/abapxml" version="1.0">
  <asx:values>
   <FUNCTIONS>
    <item>
     <FUNCNAME>Z_WM_LABEL_TEXT</FUNCNAME>
     <IMPORT>
      <RSIMP><PARAMETER>IV_TEXT</PARAMETER><TYP>STRING</TYP></RSIMP>
     </IMPORT>
     <EXPORT>
      <RSEXP><PARAMETER>EV_LABEL</PARAMETER><TYP>STRING</TYP></RSEXP>
     </EXPORT>
    </item>
   </FUNCTIONS>
  </asx:values>
 </asx:abap>
</abapGit>
