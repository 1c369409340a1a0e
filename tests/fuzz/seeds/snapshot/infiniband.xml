$ fabscope -o snapshot
<Snapshot dialect="InfiniBand"><Nodes><!-- a comment -->
<Node><NodeDesc bytes="1bff">x</NodeDesc><NodeGUID>1</NodeGUID><NodeType_Int>2</NodeType_Int><NumPorts>2</NumPorts>
<PortInfo><PortNum>0</PortNum><Fabscope><Port><Known>1</Known><LID>1</LID><State>Active</State></Port>
<Record name="P_KeyTable">ffff0002</Record></Fabscope></PortInfo>
<PortInfo><PortNum>1</PortNum><PortStatus><XmitData exact="9">4</XmitData><SymbolErrors status="saturated">65535</SymbolErrors></PortStatus>
<Fabscope><Port><Known>1</Known><State>Active</State><Width>4x</Width><Speed>HDR</Speed><SpeedsEnabled>SDR HDR</SpeedsEnabled></Port>
<Record name="PortInfo">0000000000000000fe80000000000000000100020251ea6800000000011313027452004750400008080500300000000000000112108800000000000000324700</Record>
<Record name="SLtoVLMappingTable">01230123012301230000000000000001</Record><Record name="CableLabel"><![CDATA[C<1>]]></Record></Fabscope></PortInfo>
<SwitchData><LinearFDBSize>64</LinearFDBSize><LinearFDB><Value LID="1">0</Value></LinearFDB></SwitchData>
<Fabscope><Tables>Linear LinearInPart</Tables><LinearBlocksRead>1</LinearBlocksRead>
<Record name="SwitchInfo">c000000040000009000000900000002008000000</Record></Fabscope></Node></Nodes>
<Fabscope><Data>PortInfo QoS Counters</Data><CutShort>Groups</CutShort>
<Nodes><Node><NodeGUID>1</NodeGUID><NodeType_Int>1</NodeType_Int><NumPorts>1</NumPorts><Fabscope><Gone>1</Gone></Fabscope></Node></Nodes>
<SMs><SM><LID>0</LID><Fabscope><Port><NodeGUID>1</NodeGUID><PortNum>0</PortNum></Port></Fabscope></SM></SMs>
<LastPeers><Link><From><NodeGUID>1</NodeGUID><PortNum>2</PortNum></From>
<To><NodeGUID>1</NodeGUID><PortNum>1</PortNum><AddedNode>1</AddedNode></To></Link></LastPeers>
<LocalPort><NodeGUID>1</NodeGUID><PortNum>0</PortNum></LocalPort></Fabscope></Snapshot>
