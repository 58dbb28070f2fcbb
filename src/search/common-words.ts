/* The lists hold stems, as `contentTerms` gives them. Stemming them at every start would cost a hook too much. */

/**
 * These words occur in any talk about software. A small vault cannot tell from its own counts that "file" says less
 * than "webhook".
 */
export const COMMON_STEMS: ReadonlySet<string> = new Set(
  `10 abl actual add alreadi alwai anoth anyth app around ask avail awai back bad base best better big bit break bug
  build call case chang check class clean code come command commit continu correct creat current data day default
  delet differ directori done easi end enough error even everi everyth exampl exist explain fail fast featur figur
  file find fine first fix follow full function get give go good great happen help idea implement includ instead
  issu keep kind know last later leav let like line list littl long look lot main make mani mayb mean method move
  name need never new next noth number ok okai old one open option order output page part pass place point possibl
  problem project put read remov result return review right run say second see seem send set sever show simpl small
  someth sometim sort start step still stop sure take tell test text thank thing think three time todai try turn
  two type updat use user valu version want way well whole work write wrong yeah yes`.split(/\s+/),
);

/** These ordinary words of the trade narrow a subject down, but do not name one. */
export const FAMILIAR_STEMS: ReadonlySet<string> = new Set(
  `accept access account action activ address admin allow api append appli area argument arrai assign attribut
  automat avoid background bar basic block bodi bottom box branch browser button card charact child choos clear cli
  click client close collect color column combin comment compar complet compon condit config configur connect
  consol contain content context control convert copi count custom databas date defin depend describ descript
  design detail dev develop displai doc document drop edit editor element empti enabl enter entri environ event
  execut express extra fals feedback field fill filter flag focu folder form format front gener git global group
  handl head header height hide high hit home id imag import index info inform initi input insert instal instanc
  interfac item job join key label languag larg layout length level librari limit link load local log logic low
  machin manual map mark match messag miss mode model modifi modul multipl navig note object oper packag param
  paramet parent path pattern posit pr present press prevent previou print process produc product program prompt
  properti provid pull push queri rang record refer relat releas render replac repo report repositori request
  requir reset resourc respons root row rule save screen script search section select separ server servic session
  setup share side sign site size sourc space specif specifi split standard state statement statu store string
  structur style summari support switch syntax system tab tabl tag target task tool top total track true variabl
  view warn web width window word wrap`.split(/\s+/),
);

/** These words of conversation are rare in notes, yet say little about what a prompt is after. */
export const CHATTY_STEMS: ReadonlySet<string> = new Set(
  `absolut across afternoon afterward ago agre ahead almost alon along alright although amaz among annoi anybodi
  anymor anyon anywai anywher apart appar approach assum attempt aw awesom bare basic beauti becom begin behind
  believ besid beyond boss bother bring bunch busi buy care carri caus certain chanc cheap claim claud colleagu
  complain complet concern confus consid constantli cool coupl cours cowork crazi curiou deal decent decid definit
  describ despit die difficult discuss doubt dozen earli effort eight eleven elsewher entir especi essenti eventu
  everybodi everyon everywher exactli except expect fact fair fall familiar far favourit feel final finish five
  folk forget four frankli fridai friend funni gener glad guess guy half halfwai hand happi hard hate hear hello
  hey hi hmm hold honestli hope hour huge hundr hurri imagin immedi import inde insid intend interest involv late
  learn least less life live love luck manag matter meanwhil meet mention mind minut mistak moment mondai month
  morn mostli nearli necessari nice night nine nobodi none normal notic nowher obvious odd offer often oh oop
  opinion origin otherw outsid overal past peopl perfect perhap person pick piec plai plan plenti prefer pretti
  probabl proper properli purpos question quick quickli rare readi real realiz reason recent recommend rememb
  remind rest roughli sad serious seven short similar sinc singl sit situat six slightli somebodi somehow someon
  somewher soon sorri sound speak spend stai straight strang stuff stupid suddenli suggest suppos surpriz suspect
  talk team teammat ten terribl thousand thursdai tini togeth tomorrow ton tonight total tricki troubl truli
  tuesdai twelv twice typic ugli understand unfortun unless us usual variou wait walk wednesdai week weird whatev
  whenev wherev wish wonder worri wors worth wow year yep yesterdai`.split(/\s+/),
);

/**
 * These are the function words of other languages that notes are written in. They stay terms, since some are English
 * words too.
 */
export const FOREIGN_STOP_STEMS: ReadonlySet<string> = new Set(
  `aber al ao au auch auf aus aux avec bei bitt ce ces cett che como con cuando dan das dass dat de del della dem
  den der des die dond een ein einem einen einer ell em en es est esta estan esto et fur gli haben hay het ich il
  isso ist je kann kein la las le les los mai mas meet mit muss muy nach nao nas ne nel nicht niet noch non nos nou
  nur oder ou para pas perch pero por porqu pourquoi que qui quoi san sao schon se sem sich sie sind soll son sono
  sont sur sus um uma un una und une uno uns voce von voor vou warum wenn werden wie wir wird wo zijn zu zum zur
  для из или как мы на не но он от по почему что это 一下 一个 不是 为什 什么 但是 你们 使用 可以 因为 如何 如果
  就是 已经 帮我 应该 怎么 我们 所以 时候 是否 没有 现在 还是 这个 那个 问题 需要`.split(/\s+/),
);
