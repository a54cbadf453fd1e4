<?xml version="1.0" encoding="utf-8"?>
<abapGit version="v1.0.0" serializer="LCL_OBJECT_FUGR" serializer_version="v1.0.0">
 <asx:abap xmlns:asx="http://www.sap.com/abapxml" version="1.0">
  <asx:values>
   <FUNCTIONS>
    <item>
     <FUNCNAME>Z_RATE</FUNCNAME>
     <IMPORT>
      <RSIMP><PARAMETER>IV_COUNT</PARAMETER><TYP>I</TYP></RSIMP>
      <RSIMP><PARAMETER>IV_TOTAL</PARAMETER><DEFAULT>60</DEFAULT><OPTIONAL>X</OPTIONAL><REFERENCE>X</REFERENCE><TYP>I</TYP></RSIMP>
     </IMPORT>
     <EXPORT><RSEXP><PARAMETER>EV_RATE</PARAMETER><TYP>I</TYP></RSEXP></EXPORT>
     <EXCEPTION><RSEXC><EXCEPTION>NEGATIVE</EXCEPTION></RSEXC></EXCEPTION>
    </item>
   </FUNCTIONS>
  </asx:values>
 </asx:abap>
</abapGit>
