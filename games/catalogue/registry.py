"""Every game, with what is known of it without importing it."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from coupsur.games.contract.rules import Rules


@dataclass(frozen=True)
class Entry:
    name: str
    home: str  # folder.module.Class, in this package
    reach: str  # how far the game is solved
    checked: str  # what the results are tested against
    aliases: tuple[str, ...] = ()

    def load(self) -> "type[Rules]":
        module, name = self.home.rsplit(".", 1)
        return getattr(import_module(f"{__package__}.{module}"), name)


_DRAUGHTS = "endgame tables, and small boards whole; the full game by a search that proves only forced wins"
_SIEGE = "small boards whole, and late positions; the full game by a search that proves only forced wins"
_SEARCHED = "forced wins proven by search, for two to four players or teams; otherwise an estimate"
_MARBLE_GAMES = ("Border", "Fewest", "Surround", "Ring", "Line", "Groups", "Sandwich")
_ANY_SEATS = "exact odds for any number of players"
_SIMULATION = "a naive simulation, a naive solver"
_CLOSED = f"a closed form, {_SIMULATION}"
_ADVISED = "advice and estimates"
_MANY_HANDS = f"what a seat can force face up, as time allows; with cards hidden, {_ADVISED}"
_TWO_HANDS = f"a deal face up, for two; the equilibrium of a small pack; with cards hidden, {_ADVISED}"
_NAIVE_HANDS = "naive rules, a naive solver"
_MODELLED = "under an assumed model of skill: "
_AIMED = f"{_MODELLED}the best aim, the odds and a fair handicap, on a grid"
_FLICKED = f"{_MODELLED}advice on a flick, simulated odds and a fair handicap"
_EXACT_FOR_TWO = f"{_MODELLED}exact odds for two players; more are simulated"
_PLAYED = "a naive simulation"
_THROWN = "a naive simulation with no grid"
_PHYSICS = "closed forms, pymunk"

GAMES = (
    # The seven main games
    Entry(
        "nim",
        "main.nim.Nim",
        "every position: small rows by table, large rows by theory",
        "Bouton (1901), a naive solver",
        ("1-3-5-7", "marienbad"),
    ),
    Entry(
        "nimbi",
        "main.nimbi.Nimbi",
        "every position up to 36 cells, with remoteness as memory allows; larger boards by their islands",
        "HAKMEM item 74, a C solver, a naive solver",
        ("tactix",),
    ),
    Entry(
        "solitaire",
        "main.solitaire.Solitaire",
        "every position of the cross and the triangle; larger boards by search",
        "OEIS A112737, Beasley (1964), Butler's tables, a C solver",
        ("solitaire-francais", "peg-solitaire"),
    ),
    Entry(
        "au-coin",
        "main.au_coin.AuCoin",
        "every position, with remoteness",
        "a C solver, a naive solver",
    ),
    Entry(
        "ours-et-chevres",
        "main.ours_et_chevres.OursEtChevres",
        "every position, with remoteness where a win can be forced",
        "Lim and Nievergelt's Tigers and Goats, a C solver, a naive solver",
    ),
    Entry(
        "bagh-chal",
        "main.ours_et_chevres.BaghChal",
        "every position, with remoteness",
        "Lim and Nievergelt's Tigers and Goats, a C solver, a naive solver",
        ("tigers-and-goats",),
    ),
    Entry(
        "golomb",
        "main.golomb.Golomb",
        "any position up to 64 cells, by search; the empty 8×8 board is proven",
        "Orman (1996), a C solver, a separate proof checker",
        ("jeu-de-golomb",),
    ),
    Entry(
        "pentaminos",
        "main.pentaminos.Pentaminos",
        "every packing of a figure counted, or a proof that there is none",
        "published counts, CP-SAT against the bitboard counter",
        ("pentominoes",),
    ),
    # Lines, sieges and draughts
    Entry(
        "queue-leu-leu",
        "board.moulins.QueueLeuLeu",
        "every position, with remoteness",
        "Tapatan's published openings, a naive solver",
        ("mets-toi-a-la-queue-leu-leu",),
    ),
    Entry(
        "trois-sur-trois", "board.moulins.TroisSurTrois", "every position, with remoteness", "a naive solver"
    ),
    Entry(
        "moulin-a-neuf",
        "board.moulins.MoulinANeuf",
        "the start is proven, by search; smaller versions whole",
        "a naive solver",
        ("jeu-du-moulin-a-neuf",),
    ),
    Entry("halte", "board.halte.Halte", _SIEGE, "a naive solver", ("halte-on-ne-passe-pas",)),
    Entry(
        "loups-et-brebis",
        "board.loups_et_brebis.LoupsEtBrebis",
        _SIEGE,
        "a naive solver",
        ("les-loups-et-les-brebis",),
    ),
    Entry(
        "essaie-de-m-attraper",
        "board.essaie_de_m_attraper.EssaieDeMAttraper",
        "every position, with remoteness",
        "Leslie-Hurd's fox and hounds, a naive solver",
    ),
    Entry(
        "saut-des-puces",
        "board.saut_des_puces.SautDesPuces",
        "every position, with remoteness",
        "a naive solver",
        ("le-saut-des-puces",),
    ),
    Entry(
        "frantz-ahikeskoss",
        "board.frantz_ahikeskoss.FrantzAhikeskoss",
        "every position, with remoteness, by theory",
        "OEIS A159257, the exhaustive solver, a naive solver",
    ),
    Entry(
        "dames",
        "board.dames.Dames",
        _DRAUGHTS,
        "OEIS A133046, OpenSpiel, a naive solver",
        ("jeu-de-dames", "draughts"),
    ),
    Entry(
        "dames-a-perdre", "board.dames.DamesAPerdre", _DRAUGHTS, "a naive solver", ("jeu-de-dames-a-perdre",)
    ),
    Entry(
        "dames-diagonal", "board.dames.DamesDiagonal", _DRAUGHTS, "a naive solver", ("jeu-de-dames-diagonal",)
    ),
    # Armies, towers and the tangram
    Entry(
        "je-t-attrape",
        "board.je_t_attrape.JeTAttrape",
        "endgame tables, and small boards whole; the 8×8 start by search, which is no proof",
        "a naive solver",
        ("je-t-attrape-je-t-attrape",),
    ),
    Entry(
        "quatre-cavaliers",
        "board.quatre_cavaliers.QuatreCavaliers",
        "small boards whole, and the last moves of 8×8; its start by search, which is no proof",
        "Song and Müller's 4×5, OpenSpiel's moves, a naive solver",
        ("les-quatre-cavaliers", "amazons"),
    ),
    Entry(
        "en-avant",
        "board.en_avant.EnAvant",
        "small boards and small armies whole; the 8×8 start by search, which is no proof",
        "a naive solver",
        ("halma",),
    ),
    Entry(
        "saut-des-kangourous",
        "board.saut_des_kangourous.SautDesKangourous",
        "endgame tables, and small boards whole; the 8×8 start by search, which is no proof",
        "a naive solver",
        ("le-saut-des-kangourous",),
    ),
    Entry(
        "bataille-rangee",
        "board.bataille_rangee.BatailleRangee",
        "small boards whole, and endgame tables when all must be taken; the 8×8 start by search, which is no proof",
        "OpenSpiel's moves for Lines of Action, a naive solver",
    ),
    Entry(
        "gratte-ciel",
        "board.gratte_ciel.GratteCiel",
        "the 8×8 start proven by pairing; small boards whole and endgames; the rest by search, which is no proof",
        "a naive solver",
        ("jeu-des-gratte-ciel",),
    ),
    Entry(
        "tangram",
        "board.tangram.Tangram",
        "any figure on the grid of the pieces: every solution, or a proof that there is none",
        "the 13 convex figures of Wang and Hsiung (1942), a naive solver",
    ),
    # Pile ou Face
    *(
        Entry(
            f"pile-ou-face-{number}",
            f"board.pile_ou_face.{home}",
            _SEARCHED,
            "a naive solver, on small boards",
        )
        for number, home in enumerate(_MARBLE_GAMES, start=1)
    ),
    Entry(
        "pile-ou-face-8",
        "board.pile_ou_face_8.MarbleSolitaire",
        "the fewest marbles, by search; proven when it meets the bound from position classes",
        "a naive solver, and lines replayed by naive rules",
    ),
    # Dice and races
    Entry(
        "jeu-de-l-oie",
        "dice.jeu_de_l_oie.JeuDeLOie",
        "exact odds for up to three players; four are simulated",
        _SIMULATION,
        ("oie", "goose", "game-of-the-goose"),
    ),
    Entry(
        "toiles-et-chaines",
        "dice.toiles_et_chaines.ToilesEtChaines",
        "exact odds for two players, and for any number who share squares; otherwise simulated",
        f"Althoen, King and Schilling (1993), {_SIMULATION}",
        ("snakes-and-ladders",),
    ),
    Entry(
        "petits-chevaux",
        "dice.petits_chevaux.PetitsChevaux",
        "exact odds with one horse each, for up to three players; the whole game is simulated under a policy",
        _SIMULATION,
        ("les-petits-chevaux",),
    ),
    Entry(
        "cours-petit-cheval",
        "dice.cours_petit_cheval.CoursPetitCheval",
        _ANY_SEATS,
        _SIMULATION,
        ("cours-cours-petit-cheval",),
    ),
    Entry(
        "course-la-plus-lente",
        "dice.course_la_plus_lente.CourseLaPlusLente",
        _ANY_SEATS,
        _SIMULATION,
        ("la-course-la-plus-lente-du-monde",),
    ),
    Entry("cible-l-arrivee", "dice.cible_l_arrivee.CibleLArrivee", _ANY_SEATS, _SIMULATION),
    Entry("grand-butin", "dice.grand_butin.GrandButin", _ANY_SEATS, _CLOSED, ("le-grand-butin",)),
    Entry("la-liste", "dice.la_liste.LaListe", _ANY_SEATS, _CLOSED),
    Entry("peur-du-3", "dice.peur_du_3.PeurDu3", _ANY_SEATS, _CLOSED, ("as-tu-peur-du-nombre-3",)),
    Entry("face-du-de", "dice.face_du_de.FaceDuDe", _ANY_SEATS, _CLOSED, ("la-face-du-de",)),
    Entry(
        "compte-jusqu-a-20",
        "dice.compte_jusqu_a_20.CompteJusquA20",
        f"{_ANY_SEATS}, with the best choices",
        _SIMULATION,
    ),
    Entry("collecto-puces", "dice.collecto_puces.CollectoPuces", _ANY_SEATS, _CLOSED),
    Entry("de-contre-de", "dice.de_contre_de.DeContreDe", "exact odds", _CLOSED),
    Entry("les-faces", "dice.les_faces.LesFaces", "exact odds", _CLOSED),
    # Card games
    Entry(
        "klondike",
        "cards.klondike.Klondike",
        "any deal or game in progress, face up; with cards hidden, advice and estimates",
        "Blake and Gent's rates, Solvitaire's verdicts, a search with no pruning",
        ("patience",),
    ),
    Entry(
        "roi-reine-soldat",
        "cards.roi_reine_soldat.RoiReineSoldat",
        "the exact mixed strategy of every position, with its exploitability",
        "a separate value iteration, linear programs, naive rules",
        ("le-roi-la-reine-et-le-soldat",),
    ),
    Entry(
        "tu-es-pris",
        "cards.tu_es_pris.TuEsPris",
        "every position up to 6 ranks, with remoteness; the book's 10 by search, which is no proof",
        "the exhaustive solver, a naive solver",
    ),
    Entry(
        "chemise",
        "cards.chemise.Chemise",
        "any deal or game in progress, an endless one with its period; odds by simulation",
        "five published deals, a C simulation, naive rules",
        ("beggar-my-neighbour",),
    ),
    Entry(
        "conquerant",
        "cards.conquerant.Conquerant",
        "odds by simulation; under pickup=ordered, any deal, an endless one with its period",
        "naive rules, a naive simulation",
        ("war",),
    ),
    Entry(
        "puits-des-desirs",
        "cards.puits_des_desirs.PuitsDesDesirs",
        "estimates under a policy, and advice; exact odds with one rank",
        "naive rules, a naive solver",
        ("le-puits-des-desirs",),
    ),
    Entry(
        "tresor-du-roi-tenten",
        "cards.tresor_du_roi_tenten.TresorDuRoiTenten",
        "estimates under a policy, and advice; a deal face up by search, and whole on a small board",
        "naive rules, a naive solver",
        ("le-tresor-du-roi-tenten",),
    ),
    Entry(
        "former-les-paires",
        "cards.former_les_paires.FormerLesPaires",
        "exact odds and strategy for two players with equal memories; otherwise estimates",
        "Zwick and Paterson's values, a separate recurrence, a naive solver",
        ("memory", "concentration"),
    ),
    Entry(
        "double-paire",
        "cards.double_paire.DoublePaire",
        "exact odds for two players who forget nothing, or have equal short memories; otherwise estimates",
        "a naive solver, a naive simulation",
    ),
    Entry(
        "pyramide",
        "cards.pyramide.Pyramide",
        "any deal or game in progress, face up; with cards hidden, advice and estimates",
        "Masten's rate for any number of passes, a C solver, a search with no pruning",
        ("pyramid",),
    ),
    Entry(
        "monte-carlo",
        "cards.monte_carlo.MonteCarlo",
        "any deal or game in progress, face up; with cards hidden, advice and estimates",
        "a C solver, a search with no pruning",
    ),
    # Card games with hands
    Entry("atout", "hands.atout.Atout", _TWO_HANDS, f"a C solver, {_NAIVE_HANDS}", ("briscola",)),
    Entry("coeurs", "hands.coeurs.Coeurs", _MANY_HANDS, _NAIVE_HANDS),
    Entry("domino", "hands.domino.Domino", _MANY_HANDS, _NAIVE_HANDS, ("sevens",)),
    Entry("tout-le-monde-passe", "hands.tout_le_monde_passe.ToutLeMondePasse", _MANY_HANDS, _NAIVE_HANDS),
    Entry(
        "place-nette", "hands.place_nette.PlaceNette", _TWO_HANDS, f"a C solver, {_NAIVE_HANDS}", ("scopa",)
    ),
    Entry("as-qui-prend-tout", "hands.as_qui_prend_tout.AsQuiPrendTout", _TWO_HANDS, _NAIVE_HANDS),
    Entry("prends-le-paquet", "hands.prends_le_paquet.PrendsLePaquet", _TWO_HANDS, _NAIVE_HANDS),
    Entry("khol", "hands.khol.Khol", _TWO_HANDS, _NAIVE_HANDS),
    Entry(
        "grand-bal-des-jumeaux", "hands.grand_bal_des_jumeaux.GrandBalDesJumeaux", _TWO_HANDS, _NAIVE_HANDS
    ),
    Entry("sept-familles", "hands.sept_familles.SeptFamilles", _MANY_HANDS, _NAIVE_HANDS),
    Entry("pioche", "hands.pioche.Pioche", _TWO_HANDS, _NAIVE_HANDS, ("go-fish",)),
    Entry("moucheron", "hands.moucheron.Moucheron", _TWO_HANDS, _NAIVE_HANDS),
    Entry("menteur", "hands.menteur.Menteur", _MANY_HANDS, _NAIVE_HANDS, ("cheat",)),
    Entry("devoile-la-couleur", "hands.devoile_la_couleur.DevoileLaCouleur", _ADVISED, "naive rules"),
    Entry("en-cherchant-la-paix", "hands.en_cherchant_la_paix.EnCherchantLaPaix", _ADVISED, "naive rules"),
    # Games of hand, speed and words
    Entry("grand-saut", "dexterity.grand_saut.GrandSaut", _AIMED, _THROWN),
    Entry("saute-dans-l-assiette", "dexterity.saute_dans_l_assiette.SauteDansLAssiette", _AIMED, _THROWN),
    Entry(
        "puce-a-cible", "dexterity.puce_a_cible.PuceACible", _AIMED, f"the dartboard's best scores, {_THROWN}"
    ),
    Entry("puces-et-cibles", "dexterity.puces_et_cibles.PucesEtCibles", _AIMED, _THROWN),
    Entry("football-puce", "dexterity.football_puce.FootballPuce", _FLICKED, _PHYSICS),
    Entry("gare-a-la-chute", "dexterity.gare_a_la_chute.GareALaChute", _FLICKED, _PHYSICS),
    Entry("tout-le-monde-dehors", "dexterity.tout_le_monde_dehors.ToutLeMondeDehors", _FLICKED, _PHYSICS),
    Entry("prends-l-as", "dexterity.prends_l_as.PrendsLAs", _EXACT_FOR_TWO, _PLAYED),
    Entry("cri-des-animaux", "dexterity.cri_des_animaux.CriDesAnimaux", _EXACT_FOR_TWO, _PLAYED),
    Entry(
        "salut-aux-cartes", "dexterity.salut_aux_cartes.SalutAuxCartes", f"{_MODELLED}simulated odds", _PLAYED
    ),
    Entry(
        "bouchon", "dexterity.bouchon.Bouchon", f"{_MODELLED}simulated odds, and the card to pass", _PLAYED
    ),
    Entry("cinq-lievres", "dexterity.cinq_lievres.CinqLievres", _EXACT_FOR_TWO, _PLAYED),
    Entry("assassin", "dexterity.assassin.Assassin", f"{_MODELLED}exact odds, and when to accuse", _PLAYED),
    Entry(
        "cache-cache-puce",
        "dexterity.cache_cache_puce.CacheCachePuce",
        f"{_MODELLED}exact odds, and both sides' mixed strategies",
        "a linear program",
    ),
    Entry(
        "eleusis",
        "dexterity.eleusis.Eleusis",
        "for an assumed set of rules: those that remain, the card to try, the time to guess, and exact odds",
        f"the book's examples, {_PLAYED}",
    ),
)
