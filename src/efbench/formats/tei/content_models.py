"""Where TEI lets `<s>`, `<w>` and `<pc>` stand, and what it lets them hold. A test compares this with `tei_all`."""

TEI_NAMESPACE = "http://www.tei-c.org/ns/1.0"


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Elements that may hold text, sentences and words.
HOLDS_SENTENCES = _names("""
    ab abbr accMat acquisition actor add additions addName addrLine affiliation author bibl biblScope birth bloc
    byline camera caption case castItem catchwords cell change citedRange cl closer collation colloc colophon
    condition corr country custEvent damage date dateline death decoNote def del dictScrap distinct distributor
    district docAuthor docDate docEdition docImprint edition editor education eg email emph entryFree etym eventName
    expan explicit extent faith filiation finalRubric floruit foliation foreign forename form fw gen gender genName
    geoDecl geogFeat geogName gloss gram gramGrp handNote head headItem headLabel heraldry hi hyph imprimatur
    incipit item iType l label lang layout lbl lem licence material measure mentioned metamark mod mood
    musicNotation name nameLink nationality note num number objectName objectType occupation offset opener orgName
    orig origDate origin origPlace orth p per persName persPronouns phr placeName pos post pron provenance publisher
    pubPlace q quote rb rdg re ref reg region residence restore retrace rhyme role roleDesc roleName rs rt rubric s
    said salute scriptNote secFol secl seg sense settlement sex sic signatures signed soCalled socecStatus sound
    source speaker stage stamp street stress subc summary supplied support surname surplus surrogates syll tech term
    textLang time title titlePart tns trailer typeNote u unclear unit usg view watermark wit witDetail writing xr
""")

# Those that may hold text and words, but no sentences.
HOLDS_WORDS_ONLY = _names("""
    line w zone
""")

# Those that may hold text, but no words.
HOLDS_NO_WORDS = _names("""
    activity age am authority binaryObject c catDesc channel classCode code collection constitution constraint
    creation defaultVal depth derivation desc dim domain egXML ex f factuality fDescr figDesc formula fsDescr funder
    g geo height ident idno institution interaction interp langKnown language locale locus m mapping measureGrp
    meeting memberOf metSym msName oRef outputRendition pc postBox postCode pRef preparedness principal purpose
    rendition repository resp series span sponsor string tag tagUsage val valDesc width witness xenoData
""")

# Those that may stand beside a sentence, but not in it.
NOT_IN_SENTENCE = _names("""
    ab actor annotationBlock argument author availability bibl biblFull biblScope biblStruct byline camera caption
    case castList citedRange classSpec closer colloc constraintSpec dataSpec dateline decoNote def desc dictScrap
    distributor div docAuthor docDate docEdition docImprint docTitle edition editor eg egXML elementSpec entry
    epigraph epilogue eTree etym explicit extent forest form funder gen gram gramGrp graph head hom hyph imprimatur
    incipit iType l label lacunaEnd lacunaStart lbl lg list listApp listBibl listEvent listForest listNym listObject
    listOrg listPerson listPlace listRelation listWit macroSpec meeting moduleSpec mood move msDesc msIdentifier
    number objectIdentifier opener orth outputRendition p per performance pos postscript principal prologue pron
    publisher pubPlace re relatedItem respStmt role roleDesc salute sense series set signed sound sp specGrp
    specGrpRef spGrp sponsor stage stress subc superEntry syll table tech textLang titlePage titlePart tns trailer
    tree u usg view wit witEnd witStart xr
""")

# Those that may stand in a word.
IN_WORD = _names("""
    abbr add addSpan alt altGrp am anchor app c caesura cb certainty choice corr damage damageSpan del delSpan
    ellipsis ex expan figure fLib fs fvLib fw g gap gb handShift hi incident index interp interpGrp join joinGrp
    kinesic lb link linkGrp listTranspose m metamark milestone mod notatedMusic note noteGrp orig pause pb pc
    precision q redo reg respons restore retrace rhyme secl seg shift sic space span spanGrp subst substJoin
    supplied surplus timeline unclear undo vocal w witDetail writing
""")
