<?xml version="1.0" encoding="utf-8"?>
<abapGit version="v1.0.0" serializer="LCL_OBJECT_FUGR" serializer_version="v1.0.0">
 <asx:abap xmlns:asx="http://www.sap.com/abapxml" version="1.0">
  <asx:values>
   <FUNCTIONS>
    <item>
     <FUNCNAME>Z_FI_VAT_COUNTRY</FUNCNAME>
     <IMPORT>
      <RSIMP><PARAMETER>IV_NUMBER</PARAMETER><TYP>STRING</TYP></RSIMP>
     </IMPORT>
     <EXPORT>
      <RSEXP><PARAMETER>EV_COUNTRY</PARAMETER><TYP>STRING</TYP></RSEXP>
     </EXPORT>
     <EXCEPTION>
      <RSEXC><EXCEPTION>INVALID</EXCEPTION></RSEXC>
     </EXCEPTION>
    </item>
   </FUNCTIONS>
  </asx:values>
 </asx:abap>
</abapGit>
