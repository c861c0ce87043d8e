// The definition language. docs/language.md explains it.
grammar Definitions;

file : item* EOF ;

item
  : 'const' name '=' expr                                                         # constItem
  | kind=('param' | 'feature' | 'class') name                                     # declaredItem
  | 'widths' name '=' type ('|' type)*                                            # widthsItem
  | 'enum' name '{' (name ','?)* '}'                                              # enumItem
  | kind=('fn' | 'op' | 'intrinsic' | 'function' | 'pseudo' | 'instr' | 'role' | 'llvm')
      name generics? '(' params? ')' results? traits? STRING* ('where' where=expr)?
      ('=' value=expr | block)? clause*                                           # callableItem
  | (kind=('rewrite' | 'lower' | 'rule' | 'fact') | kind='llvm' 'rule') name generics? ':'
      pattern=expr '=>' (result=expr | block)
      ('if' condition=expr)? ('assume' names)? clause*                            # ruleItem
  | 'prefer' names ('over' names)+                                                # preferItem
  | 'modifier' name '=' name                                                      # modifierItem
  | 'spirv' name '{' spirvRow* '}'                                                # spirvItem
  | 'descriptor' name INT '{' descriptorRow* '}'                                  # descriptorItem
  | 'format' name (INT | 'extends' name) traits? '{' formatRow* '}'               # formatItem
  | 'opcodes' name '{' opcodeRow* '}'                                             # opcodesItem
  | 'meanings' name '{' opcodeRow* '}'                                            # meaningsItem
  | 'syntax' names STRING (template traits?)?                                     # syntaxItem
  | 'notation' name '{' notationRow* '}'                                          # notationItem
  | 'extent' name '=' expr                                                        # extentItem
  | 'variant' name 'of' name '{' variantRow* '}'                                  # variantItem
  | 'mnemonics' name '(' (typedOperand (',' typedOperand)*)? ')'
      ('[' option (',' option)* ']')? '{' mnemonicRow* '}'                        # mnemonicsItem
  | 'drops' 'mnemonics' ('{' names '}')?                                          # droppedMnemonicsItem
  | kind=('operand' | 'table' | 'counter') name '{' tableRow* '}'                 # tableItem
  | 'hazard' name ('(' variable (',' variable)* ')')? ('if' expr)?
      '{' hazardStep ('then' hazardStep)* 'fix' call '}'                          # hazardItem
  | 'group' name '=' events                                                       # groupItem
  | kind=('generation' | 'processor') name ('extends' name)? '{' item* '}'        # generationItem
  | kind=('adds' | 'drops') names                                                 # changeItem
  | 'requires' names                                                              # requiredNamesItem
  | 'requires' kind=('table' | 'descriptor') name
      '{' (keys+=name ','?)* (open='...' (source=name | classes='class')?)? '}'
      ('if' feature=name)?                                                        # requiredRowsItem
  | 'each' eachHead '{' item* '}'                                                 # eachItem
  ;

clause : kind=('given' | 'ensures' | 'approximate' | 'activates' | 'trusted') expr ;

eachHead : names 'in' eachRow (',' eachRow)* ;
eachRow : '(' expr (',' expr)* ')' ;

generics : '<' generic (',' generic)* '>' ;
generic : name ':' type ('|' type)* ;
params : param (',' param)* ;
param : name ':' qualifier? type ('=' expr)? ;
qualifier : 'const' | 'uniform' | 'sgpr' | 'vgpr' | 'some' ;
results : '->' (qualifier? type | '(' params ')') ;
traits : '[' names ']' ;
type : name | INT | '(' expr ')' ;
names : name (',' name)* ;

spirvRow : name '=' INT ('=>' name)? ','? ;
descriptorRow : name '=' 'word' INT '[' bits ']' ('=' expr)? ','? ;
formatRow
  : bits '=' INT ','?                                                             # fixedRow
  | 'includes' name 'at' INT ','?                                                 # includesRow
  | name 'is' name ','?                                                           # impliedRow
  | dottedName '=' '[' viewBits (',' viewBits)* ']' ('as' name)? ','?             # viewRow
  | operand=name ('.' part=name)? bits ('as' kind=name)? ('=' INT)? ','?          # fieldRow
  ;
bits : INT (':' INT)? ;
viewBits : inverted='~'? bits ;
dottedName : name ('.' name)? ;
template : STRING ('+' STRING)* ;
notationRow : INT? template ','? ;
variantRow : name ('at' INT)? ','? ;
typedOperand : name ':' name+ ;
option : dottedName ('=' INT)? ;
mnemonicRow : name '=' INT ','? ;
opcodeRow
  : 'each' eachHead '{' opcodeRow* '}'                                            # eachOpcodeRow
  | name ('as' name)? ('=' expr)? ('with' '{' tableRow* '}')? ','?                # plainOpcodeRow
  ;
tableRow : key=atom '=' expr ','? ;

variable : name ':' name ('|' name)* ;
hazardStep : events ('until' expiry (',' expiry)*)? ;
expiry : (INT | '(' expr ')')? events ;
events : event ('|' event)* ;
event : selector ('but' selector)* (eventCondition ('and' eventCondition)*)? ;
selector : name | STRING ;
eventCondition
  : negated='not'? verb=('reads' | 'writes' | 'uses') pair='pair'? name ('as' name)?  # accessCondition
  | ('with' name operator=('==' | '!=') | 'plus' name operator='<=') INT          # valueCondition
  ;

block : '{' statement* '}' ;
statement
  : 'let' names '=' expr ';'?                                                     # letStatement
  | name '=' expr ';'?                                                            # assignStatement
  | ifChain                                                                       # ifStatement
  | 'while' expr block                                                            # whileStatement
  | 'return' expr ';'?                                                            # returnStatement
  | call ';'?                                                                     # callStatement
  ;
ifChain : 'if' expr block ('else' (block | ifChain))? ;

expr
  : call                                                                          # callExpr
  | 'fold' name ',' name '=' expr ':' '(' expr ')'                                # foldExpr
  | atom                                                                          # atomExpr
  | '(' expr ')'                                                                  # parenExpr
  | expr '[' expr (form=(':' | '+:') expr)? ']'                                   # sliceExpr
  | operator=('-' | '~' | '!') expr                                               # unaryExpr
  | expr operator=('*' | '/' | '%') expr                                          # binaryExpr
  | expr operator=('+' | '-') expr                                                # binaryExpr
  | expr operator=('<<' | '>>') expr                                              # binaryExpr
  | expr operator='&' expr                                                        # binaryExpr
  | expr operator='^' expr                                                        # binaryExpr
  | expr operator='|' expr                                                        # binaryExpr
  | expr operator=('==' | '!=' | '<' | '<=' | '>' | '>=') expr                    # binaryExpr
  | expr operator='&&' expr                                                       # binaryExpr
  | expr operator='||' expr                                                       # binaryExpr
  | <assoc=right> expr '?' expr ':' expr                                          # choiceExpr
  ;
atom : name | INT | FLOAT | STRING ;
call : name ('.' name)? ('<' type (',' type)* '>')? '(' (argument (',' argument)*)? ')' ;
argument : (name ':')? expr ;

// Keywords that cannot start a statement or continue an expression are ordinary names elsewhere.
name
  : NAME | 'op' | 'const' | 'uniform' | 'sgpr' | 'vgpr' | 'word' | 'reads' | 'writes' | 'table'
  | 'descriptor' | 'format' | 'counter' | 'operand' | 'at' | 'group' | 'and' | 'not' | 'pair' | 'uses' | 'plus'
  | 'of' | 'extent' | 'variant' | 'notation' | 'meanings' | 'some' | 'llvm'
  ;

FLOAT : [0-9]+ '.' [0-9]+ ([eE] [+-]? [0-9]+)? ;
INT : '0x' [0-9a-fA-F_]+ | '0b' [01_]+ | [0-9] [0-9_]* ;
// "${x}" inside a name is replaced by the value of x in an enclosing "each".
NAME : ([a-zA-Z_] | HOLE) ([a-zA-Z0-9_] | HOLE)* ;
fragment HOLE : '${' [a-zA-Z_] [a-zA-Z0-9_]* '}' ;
STRING : '"' ~["\r\n]* '"' ;
DOC : '///' ~[\r\n]* -> channel(HIDDEN) ;
COMMENT : '//' ~[\r\n]* -> skip ;
SPACE : [ \t\r\n]+ -> skip ;
// The parser reports it, so that it spoils only its own item.
STRAY : . ;
