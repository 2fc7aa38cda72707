"""The terms of IFC and of building, which the prose filter keeps. `privacy/terms.py` gives their syntax."""

from importlib.resources import files

from habitus.privacy.words import listed

_SCHEMA = """
IFC, IFC{n}, IFC {n}, IFC2x3, IFC4x1, IFC4x2, IFC4x3, IFC4X3_ADD2, 2x3, 4x3, ADD2, TC1, IFCX, ifcXML,
ifcZIP, Ifc*, Pset_*, Qto_*, PEnum_*, Pset, Qto, Qset, GlobalId, ExpressId, MVD, Reference View,
Coordination View, Design Transfer View, Is*, Has*, LoadBearing, FireExit, SelfClosing, OwnerHistory,
NOTDEFINED, USERDEFINED, STEP, Pset_, Qto_
"""
# Property names are words run together, and nearly all hold one of these.
_PROPERTY_WORDS = """
Net Gross Nominal Overall Maximum Minimum Max Min Required Actual Rated Total Rating Area Volume Length
Width Height Depth Thickness Weight Mass Type Name Quantities Transmittance Reflectance Class Code Number
Range Curve Ratio Rate Pressure Temperature Strength Distance Offset Spacing Pitch Count Factor Function
History Description Category Capacity Voltage Current Diameter Radius Angle Slope Size Time Date Duration
Status Load Efficiency Coefficient Resistance Modulus Density Perimeter Elevation Tolerance Limit Parameter
Surface Method Material Frequency Velocity Speed Airflow Flow Conditioning Humidity Reference Identifier
Position Direction Shape Grade Mode Usage Value Fraction Loss Stress Moment Interval Level Reinforcement
Thermal Acoustic Sensor Rel Def Enum Pre Ref Attr Occ Comp
"""
_STANDARDS = """
BIM, openBIM, buildingSMART, bSDD, BCF, BCF {n}, BCFzip, IDS, COBie, CDE, BEP, EIR, LOD, LOD {n}, LOD{n},
LOI, LOIN, Uniclass, Uniclass {n}, OmniClass, Uniformat, Uniformat II, MasterFormat, CoClass, eBKP, eBKP-H,
NL-SfB, NL/SfB, NBS, NRM, NRM{n}, NRM {n}, SMM7, CESMM, CESMM4, ICMS, IPMS, RICS, RIBA, RIBA Stage {n},
HOAI, VOB, GAEB, SIA, SIA {n}, VDI {n}, ÖNORM, BS, BS EN {n}, PAS {n}, Eurocode, Eurocode {n}, EC{n}, ACI,
ACI {n}, AISC, AISC {n}, ASCE, ASCE {n}, ASTM, ASHRAE, CIBSE, NFPA, IBC, ADA compliance, BREEAM, LEED, DGNB,
Passivhaus, National Annex, Part A, Part B, Part E, Part F, Part K, Part L, Part M, Part O, EPSG,
EPSG {n}, EPSG:{n}, Stage {n}, M10, M12, M16, M20, M24, M30, EF_{n}, EF_{n}_{n}, Ss_{n}_{n}, Pr_{n}_{n},
WGS84, UTM, ETRS89, LV95, CTE, DTU, Eurocodes, NBIMS, JCT, FIDIC, NEC3, NEC4, AASHTO, IEC {n}, NZS {n},
SFG20, CDM, MIDP, TIDP, OSGB36, NAD83
"""
# The modules of a life cycle in EN 15978, where they are ranges. "B4" alone may be a grid line.
_LIFE_CYCLE = "A1-A3, A1-A4, A1-A5, A4-A5, B1-B5, B1-B7, B6-B7, C1-C4, A1-C4, WLCA, tCO2e"
_SOFTWARE = """
IFClite, Revit, Archicad, Tekla, Tekla Structures, Allplan, Vectorworks, AutoCAD, Civil 3D, BricsCAD,
MicroStation, Navisworks, Solibri, BIMcollab, BIM 360, Revizto, Dalux, Procore, Aconex, Trimble Connect,
Bluebeam, CostX, Synchro, SketchUp, Rhino, Grasshopper, Dynamo, Blender, BlenderBIM, Bonsai, IfcOpenShell,
FreeCAD, Speckle, Enscape, Lumion, Twinmotion,
ETABS, SAP2000, RFEM, QGIS, CAD, GIS, DWG, DXF, DGN, RVT, NWD, NWC, GLB, glTF,
OBJ, STL, FBX, E57, gbXML, CityGML, ArcGIS, EnergyPlus, OpenStudio, PHPP, STAAD, MS Project, Power Query
"""
_TRADE = """
MEP, M&E, HVAC, AHU, VAV, TGA, CVC, FM, CAFM, QS, QTO, BoQ, RFI, WBS, WIP, GA, RC, CLT, FFL, SSL, GFA, GIA,
GIFA, GEA, NIA, NLA, BGF, NGF, BRI, NUF, LV, ULS, SLS, FEM, FEA, LCA, EPD, GWP, FF&E, O&M, U-value, R-value,
g-value, I-beam, UB, UC, HEA, HEB, IPE, RHS, SHS, CHS, C{n}/{n}, C16, C24, GL24h, GL28h, S235, S275, S355,
S355JR, S355J2, S460, B500, B500A, B500B, B500C, XC{n}, REI, REI{n}, REI {n}, EI{n}, EI {n}, FD30, FD60,
F30, F90, DN, DN{n}, DN {n}, PN10, PN16, NPS, OD, BMS, MVHR, FCU, LTHW, CHW, DHW, PV, PVC, HDPE, GRP, OSB,
MDF, LVL, DPC, DPM, RCP, AOD, DfMA, IP44, IP65, IP67
"""
_WORDS = """
wall slab beam column door window roof stair ramp railing footing foundation pile plate member covering
curtain opening space zone site building storey floor level room ceiling facade partition furniture
furnishing proxy duct pipe cable tray fitting terminal valve equipment system assembly element entity object
property attribute classification material concrete steel timber masonry brick glass glazing insulation
rebar reinforcement formwork precast prestressed glulam blockwork brickwork steelwork ductwork pipework
plasterboard drywall screed cladding mullion soffit upstand purlin lintel mezzanine subfloor substructure
superstructure groundworks structural architectural mechanical electrical plumbing civil geotechnical
acoustic thermal external internal residential commercial industrial healthcare infrastructure retrofit
refurbishment fitout fire rating load bearing loadbearing net gross clash tolerance clearance takeoff
schedule handover transmittal markup snag model federated federation georeferencing georeferenced geometry
mesh wireframe isometric axonometric ortho orthographic viewpoint viewport section elevation plan grid
gridline datum chainage lens phase discipline family instance workset parametric pointcloud brep
tessellation extrusion uvalue buildup setout embodied mark tag manufacturer finish bauteil mengenermittlung
luminaire compartmentation geschoss tragwerk calepinage métré forjado
"""

WRITTEN_TERMS = (
    *listed(",".join((_SCHEMA, _STANDARDS, _LIFE_CYCLE, _SOFTWARE, _TRADE))),
    *(f"*{word}*" for word in _PROPERTY_WORDS.split()),
    *_WORDS.split(),
)
# The other names in buildingSMART's schemas and property sets, from evals/memory/derive_schema_names.py.
_SCHEMA_NAMES = files("habitus.ifclite").joinpath("schema_names.txt").read_text("ascii").split()

TERMS = (*WRITTEN_TERMS, *_SCHEMA_NAMES)
