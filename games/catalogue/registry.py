"""Every game, with what is known of it without importing it."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from coupsur.games.catalogue.kinds import Kind

if TYPE_CHECKING:
    from coupsur.games.contract.rules import Rules


@dataclass(frozen=True)
class Entry:
    name: str
    home: str  # folder.module.Class, in this package
    kind: Kind
    reach: str  # how far the game is solved
    checked: str  # what the results are tested against
    aliases: tuple[str, ...] = ()

    def load(self) -> "type[Rules]":
        module, name = self.home.rsplit(".", 1)
        return getattr(import_module(f"{__package__}.{module}"), name)


_WHOLE = "every position, with the number of moves to the end"
_UNPROVEN = "the full game is only searched, and its start is not proven"
_ENDGAMES = f"every position of small boards, and endgames with few pieces; {_UNPROVEN}"
_PATIENCE = "whether a deal can be won, if every card is known; advice and estimates if cards are hidden"
_SIEGE = f"every position of small boards, and late positions of the full board; {_UNPROVEN}"
_SEARCHED = (
    "a search, for two to four players or teams, which proves the forced wins it finds and else estimates"
)
_MARBLE_GAMES = ("Border", "Fewest", "Surround", "Ring", "Line", "Groups", "Sandwich")
_ANY_SEATS = "exact odds for any number of players"
_SIMULATION = "a naive simulation, a naive solver"
_CLOSED = f"a closed form, {_SIMULATION}"
_ADVISED = "advice on what to play, and simulated odds"
_MANY_HANDS = (
    f"with all hands shown, what one player can force, if time allows; with cards hidden, {_ADVISED}"
)
_TWO_HANDS = (
    "for two players, the value of a deal with all hands shown, and the equilibrium of a small pack; "
    f"with a full pack and cards hidden, {_ADVISED}"
)
_NAIVE_HANDS = "naive rules, a naive solver"
_MODELLED = "under an assumed model of skill: "
_AIMED = f"{_MODELLED}the best aim, the odds and a fair handicap, computed on a grid of points"
_FLICKED = f"{_MODELLED}advice on a flick, simulated odds and a fair handicap"
_EXACT_FOR_TWO = f"{_MODELLED}exact odds for two players, and simulated odds for more"
_PLAYED = "a naive simulation"
_THROWN = "a naive simulation with no grid"
_PHYSICS = "closed forms, pymunk"

GAMES = (
    # The seven main games
    Entry(
        "nim",
        "main.nim.Nim",
        Kind.PIECES,
        "every position: from a table if the rows are small, and by Bouton's theory if they are large",
        "Bouton (1901), a naive solver",
        ("1-3-5-7", "marienbad"),
    ),
    Entry(
        "nimbi",
        "main.nimbi.Nimbi",
        Kind.PIECES,
        "every position of boards of up to 36 cells; on larger boards, positions that split into small groups",
        "HAKMEM item 74, a C solver, a naive solver",
        ("tactix",),
    ),
    Entry(
        "solitaire",
        "main.solitaire.Solitaire",
        Kind.PUZZLES,
        "every position of the cross and the triangle; on larger boards, one problem at a time, by search",
        "OEIS A112737, Beasley (1964), Butler's tables, a C solver",
        ("solitaire-francais", "peg-solitaire"),
    ),
    Entry(
        "au-coin",
        "main.au_coin.AuCoin",
        Kind.HUNTS,
        _WHOLE,
        "a C solver, a naive solver",
    ),
    Entry(
        "ours-et-chevres",
        "main.ours_et_chevres.OursEtChevres",
        Kind.HUNTS,
        "every position, with the number of moves to the end where a side can force an end",
        "Lim and Nievergelt's Tigers and Goats, a C solver, a naive solver",
    ),
    Entry(
        "bagh-chal",
        "main.ours_et_chevres.BaghChal",
        Kind.HUNTS,
        _WHOLE,
        "Lim and Nievergelt's Tigers and Goats, a C solver, a naive solver",
        ("tigers-and-goats",),
    ),
    Entry(
        "golomb",
        "main.golomb.Golomb",
        Kind.PIECES,
        "any position of a board of up to 64 cells, by search; the start on 8×8 has a written proof",
        "Orman (1996), a C solver, a separate proof checker",
        ("jeu-de-golomb",),
    ),
    Entry(
        "pentaminos",
        "main.pentaminos.Pentaminos",
        Kind.PUZZLES,
        "the number of ways to pack a figure, or a proof that there is none",
        "published counts, CP-SAT against the bitboard counter",
        ("pentominoes",),
    ),
    # Lines, sieges and draughts
    Entry(
        "queue-leu-leu",
        "board.moulins.QueueLeuLeu",
        Kind.MORRIS,
        _WHOLE,
        "Tapatan's published openings, a naive solver",
        ("mets-toi-a-la-queue-leu-leu",),
    ),
    Entry("trois-sur-trois", "board.moulins.TroisSurTrois", Kind.MORRIS, _WHOLE, "a naive solver"),
    Entry(
        "moulin-a-neuf",
        "board.moulins.MoulinANeuf",
        Kind.MORRIS,
        "the start, which is proven by search, and every position of smaller versions",
        "a naive solver",
        ("jeu-du-moulin-a-neuf",),
    ),
    Entry("halte", "board.halte.Halte", Kind.HUNTS, _SIEGE, "a naive solver", ("halte-on-ne-passe-pas",)),
    Entry(
        "loups-et-brebis",
        "board.loups_et_brebis.LoupsEtBrebis",
        Kind.HUNTS,
        _SIEGE,
        "a naive solver",
        ("les-loups-et-les-brebis",),
    ),
    Entry(
        "essaie-de-m-attraper",
        "board.essaie_de_m_attraper.EssaieDeMAttraper",
        Kind.HUNTS,
        _WHOLE,
        "Leslie-Hurd's fox and hounds, a naive solver",
    ),
    Entry(
        "saut-des-puces",
        "board.saut_des_puces.SautDesPuces",
        Kind.ARMIES,
        _WHOLE,
        "a naive solver",
        ("le-saut-des-puces",),
    ),
    Entry(
        "frantz-ahikeskoss",
        "board.frantz_ahikeskoss.FrantzAhikeskoss",
        Kind.PIECES,
        f"{_WHOLE}, by theory",
        "OEIS A159257, the exhaustive solver, a naive solver",
    ),
    Entry(
        "dames",
        "board.dames.Dames",
        Kind.ARMIES,
        _ENDGAMES,
        "OEIS A133046, OpenSpiel, a naive solver",
        ("jeu-de-dames", "draughts"),
    ),
    Entry(
        "dames-a-perdre",
        "board.dames.DamesAPerdre",
        Kind.ARMIES,
        _ENDGAMES,
        "a naive solver",
        ("jeu-de-dames-a-perdre",),
    ),
    Entry(
        "dames-diagonal",
        "board.dames.DamesDiagonal",
        Kind.ARMIES,
        _ENDGAMES,
        "a naive solver",
        ("jeu-de-dames-diagonal",),
    ),
    # Armies, towers and the tangram
    Entry(
        "je-t-attrape",
        "board.je_t_attrape.JeTAttrape",
        Kind.ARMIES,
        _ENDGAMES,
        "a naive solver",
        ("je-t-attrape-je-t-attrape",),
    ),
    Entry(
        "quatre-cavaliers",
        "board.quatre_cavaliers.QuatreCavaliers",
        Kind.ARMIES,
        f"every position of small boards, and the last moves on 8×8; {_UNPROVEN}",
        "Song and Müller's 4×5, OpenSpiel's moves, a naive solver",
        ("les-quatre-cavaliers", "amazons"),
    ),
    Entry(
        "en-avant",
        "board.en_avant.EnAvant",
        Kind.ARMIES,
        f"every position of small boards or with small armies; {_UNPROVEN}",
        "a naive solver",
        ("halma",),
    ),
    Entry(
        "saut-des-kangourous",
        "board.saut_des_kangourous.SautDesKangourous",
        Kind.ARMIES,
        _ENDGAMES,
        "a naive solver",
        ("le-saut-des-kangourous",),
    ),
    Entry(
        "bataille-rangee",
        "board.bataille_rangee.BatailleRangee",
        Kind.ARMIES,
        f"every position of small boards, and endgames if a win needs every piece captured; {_UNPROVEN}",
        "OpenSpiel's moves for Lines of Action, a naive solver",
    ),
    Entry(
        "gratte-ciel",
        "board.gratte_ciel.GratteCiel",
        Kind.PIECES,
        "the start on 8×8, which a mirror strategy proves, small boards and endgames; other positions are searched",
        "a naive solver",
        ("jeu-des-gratte-ciel",),
    ),
    Entry(
        "tangram",
        "board.tangram.Tangram",
        Kind.PUZZLES,
        "any figure on the grid of the pieces: every solution, or a proof that there is none",
        "the 13 convex figures of Wang and Hsiung (1942), a naive solver",
    ),
    # Pile ou Face
    *(
        Entry(
            f"pile-ou-face-{number}",
            f"board.pile_ou_face.{home}",
            Kind.MARBLES,
            _SEARCHED,
            "a naive solver, on small boards",
        )
        for number, home in enumerate(_MARBLE_GAMES, start=1)
    ),
    Entry(
        "pile-ou-face-8",
        "board.pile_ou_face_8.MarbleSolitaire",
        Kind.MARBLES,
        "the fewest marbles that a search can leave, which is proven if a colouring argument rules out fewer",
        "a naive solver, and lines replayed by naive rules",
    ),
    # Dice and races
    Entry(
        "jeu-de-l-oie",
        "dice.jeu_de_l_oie.JeuDeLOie",
        Kind.DICE,
        "exact odds for up to three players, and simulated odds for four",
        _SIMULATION,
        ("oie", "goose", "game-of-the-goose"),
    ),
    Entry(
        "toiles-et-chaines",
        "dice.toiles_et_chaines.ToilesEtChaines",
        Kind.DICE,
        "exact odds for two players, or for more if they may share a square; otherwise simulated odds",
        f"Althoen, King and Schilling (1993), {_SIMULATION}",
        ("snakes-and-ladders",),
    ),
    Entry(
        "petits-chevaux",
        "dice.petits_chevaux.PetitsChevaux",
        Kind.DICE,
        "exact odds with one horse each, for up to three players; the whole game is simulated under a policy",
        _SIMULATION,
        ("les-petits-chevaux",),
    ),
    Entry(
        "cours-petit-cheval",
        "dice.cours_petit_cheval.CoursPetitCheval",
        Kind.DICE,
        _ANY_SEATS,
        _SIMULATION,
        ("cours-cours-petit-cheval",),
    ),
    Entry(
        "course-la-plus-lente",
        "dice.course_la_plus_lente.CourseLaPlusLente",
        Kind.DICE,
        _ANY_SEATS,
        _SIMULATION,
        ("la-course-la-plus-lente-du-monde",),
    ),
    Entry("cible-l-arrivee", "dice.cible_l_arrivee.CibleLArrivee", Kind.DICE, _ANY_SEATS, _SIMULATION),
    Entry("grand-butin", "dice.grand_butin.GrandButin", Kind.DICE, _ANY_SEATS, _CLOSED, ("le-grand-butin",)),
    Entry("la-liste", "dice.la_liste.LaListe", Kind.DICE, _ANY_SEATS, _CLOSED),
    Entry("peur-du-3", "dice.peur_du_3.PeurDu3", Kind.DICE, _ANY_SEATS, _CLOSED, ("as-tu-peur-du-nombre-3",)),
    Entry("face-du-de", "dice.face_du_de.FaceDuDe", Kind.DICE, _ANY_SEATS, _CLOSED, ("la-face-du-de",)),
    Entry(
        "compte-jusqu-a-20",
        "dice.compte_jusqu_a_20.CompteJusquA20",
        Kind.DICE,
        f"{_ANY_SEATS}, with the best choices",
        _SIMULATION,
    ),
    Entry("collecto-puces", "dice.collecto_puces.CollectoPuces", Kind.DICE, _ANY_SEATS, _CLOSED),
    Entry("de-contre-de", "dice.de_contre_de.DeContreDe", Kind.DICE, "exact odds", _CLOSED),
    Entry("les-faces", "dice.les_faces.LesFaces", Kind.DICE, "exact odds", _CLOSED),
    # Card games
    Entry(
        "klondike",
        "cards.klondike.Klondike",
        Kind.PATIENCE,
        _PATIENCE,
        "Blake and Gent's rates, Solvitaire's verdicts, a search with no pruning",
        ("patience",),
    ),
    Entry(
        "roi-reine-soldat",
        "cards.roi_reine_soldat.RoiReineSoldat",
        Kind.CARDS,
        "how often to lay each card in every position, with a bound on what an opponent could gain against that",
        "a separate value iteration, linear programs, naive rules",
        ("le-roi-la-reine-et-le-soldat",),
    ),
    Entry(
        "tu-es-pris",
        "cards.tu_es_pris.TuEsPris",
        Kind.CARDS,
        f"every position with up to 6 of the book's 10 ranks; {_UNPROVEN}",
        "the exhaustive solver, a naive solver",
    ),
    Entry(
        "chemise",
        "cards.chemise.Chemise",
        Kind.CARDS,
        "who wins any given deal, or after how many turns it repeats; simulated odds for a shuffled pack",
        "five published deals, a C simulation, naive rules",
        ("beggar-my-neighbour",),
    ),
    Entry(
        "conquerant",
        "cards.conquerant.Conquerant",
        Kind.CARDS,
        "simulated odds; with pickup=ordered, who wins any given deal, or after how many turns it repeats",
        "naive rules, a naive simulation",
        ("war",),
    ),
    Entry(
        "puits-des-desirs",
        "cards.puits_des_desirs.PuitsDesDesirs",
        Kind.CARDS,
        f"{_ADVISED}; exact odds with a pack of one rank",
        "naive rules, a naive solver",
        ("le-puits-des-desirs",),
    ),
    Entry(
        "tresor-du-roi-tenten",
        "cards.tresor_du_roi_tenten.TresorDuRoiTenten",
        Kind.CARDS,
        f"{_ADVISED}; a deal whose cards are all known is searched, and is solved on a small board",
        "naive rules, a naive solver",
        ("le-tresor-du-roi-tenten",),
    ),
    Entry(
        "former-les-paires",
        "cards.former_les_paires.FormerLesPaires",
        Kind.CARDS,
        "exact odds and strategy for two players with equal memories; otherwise estimates",
        "Zwick and Paterson's values, a separate recurrence, a naive solver",
        ("memory", "concentration"),
    ),
    Entry(
        "double-paire",
        "cards.double_paire.DoublePaire",
        Kind.CARDS,
        "exact odds for two players who forget nothing, or have equal short memories; otherwise estimates",
        "a naive solver, a naive simulation",
    ),
    Entry(
        "pyramide",
        "cards.pyramide.Pyramide",
        Kind.PATIENCE,
        _PATIENCE,
        "Masten's rate for any number of passes, a C solver, a search with no pruning",
        ("pyramid",),
    ),
    Entry(
        "monte-carlo",
        "cards.monte_carlo.MonteCarlo",
        Kind.PATIENCE,
        _PATIENCE,
        "a C solver, a search with no pruning",
    ),
    # Card games with hands
    Entry("atout", "hands.atout.Atout", Kind.HANDS, _TWO_HANDS, f"a C solver, {_NAIVE_HANDS}", ("briscola",)),
    Entry("coeurs", "hands.coeurs.Coeurs", Kind.HANDS, _MANY_HANDS, _NAIVE_HANDS),
    Entry("domino", "hands.domino.Domino", Kind.HANDS, _MANY_HANDS, _NAIVE_HANDS, ("sevens",)),
    Entry(
        "tout-le-monde-passe",
        "hands.tout_le_monde_passe.ToutLeMondePasse",
        Kind.HANDS,
        _MANY_HANDS,
        _NAIVE_HANDS,
    ),
    Entry(
        "place-nette",
        "hands.place_nette.PlaceNette",
        Kind.HANDS,
        _TWO_HANDS,
        f"a C solver, {_NAIVE_HANDS}",
        ("scopa",),
    ),
    Entry(
        "as-qui-prend-tout", "hands.as_qui_prend_tout.AsQuiPrendTout", Kind.HANDS, _TWO_HANDS, _NAIVE_HANDS
    ),
    Entry("prends-le-paquet", "hands.prends_le_paquet.PrendsLePaquet", Kind.HANDS, _TWO_HANDS, _NAIVE_HANDS),
    Entry("khol", "hands.khol.Khol", Kind.HANDS, _TWO_HANDS, _NAIVE_HANDS),
    Entry(
        "grand-bal-des-jumeaux",
        "hands.grand_bal_des_jumeaux.GrandBalDesJumeaux",
        Kind.HANDS,
        _TWO_HANDS,
        _NAIVE_HANDS,
    ),
    Entry("sept-familles", "hands.sept_familles.SeptFamilles", Kind.HANDS, _MANY_HANDS, _NAIVE_HANDS),
    Entry("pioche", "hands.pioche.Pioche", Kind.HANDS, _TWO_HANDS, _NAIVE_HANDS, ("go-fish",)),
    Entry("moucheron", "hands.moucheron.Moucheron", Kind.HANDS, _TWO_HANDS, _NAIVE_HANDS),
    Entry("menteur", "hands.menteur.Menteur", Kind.HANDS, _MANY_HANDS, _NAIVE_HANDS, ("cheat",)),
    Entry(
        "devoile-la-couleur", "hands.devoile_la_couleur.DevoileLaCouleur", Kind.HANDS, _ADVISED, "naive rules"
    ),
    Entry(
        "en-cherchant-la-paix",
        "hands.en_cherchant_la_paix.EnCherchantLaPaix",
        Kind.HANDS,
        _ADVISED,
        "naive rules",
    ),
    # Games of hand, speed and words
    Entry("grand-saut", "dexterity.grand_saut.GrandSaut", Kind.SKILL, _AIMED, _THROWN),
    Entry(
        "saute-dans-l-assiette",
        "dexterity.saute_dans_l_assiette.SauteDansLAssiette",
        Kind.SKILL,
        _AIMED,
        _THROWN,
    ),
    Entry(
        "puce-a-cible",
        "dexterity.puce_a_cible.PuceACible",
        Kind.SKILL,
        _AIMED,
        f"the dartboard's best scores, {_THROWN}",
    ),
    Entry("puces-et-cibles", "dexterity.puces_et_cibles.PucesEtCibles", Kind.SKILL, _AIMED, _THROWN),
    Entry("football-puce", "dexterity.football_puce.FootballPuce", Kind.SKILL, _FLICKED, _PHYSICS),
    Entry("gare-a-la-chute", "dexterity.gare_a_la_chute.GareALaChute", Kind.SKILL, _FLICKED, _PHYSICS),
    Entry(
        "tout-le-monde-dehors",
        "dexterity.tout_le_monde_dehors.ToutLeMondeDehors",
        Kind.SKILL,
        _FLICKED,
        _PHYSICS,
    ),
    Entry("prends-l-as", "dexterity.prends_l_as.PrendsLAs", Kind.SKILL, _EXACT_FOR_TWO, _PLAYED),
    Entry("cri-des-animaux", "dexterity.cri_des_animaux.CriDesAnimaux", Kind.SKILL, _EXACT_FOR_TWO, _PLAYED),
    Entry(
        "salut-aux-cartes",
        "dexterity.salut_aux_cartes.SalutAuxCartes",
        Kind.SKILL,
        f"{_MODELLED}simulated odds",
        _PLAYED,
    ),
    Entry(
        "bouchon",
        "dexterity.bouchon.Bouchon",
        Kind.SKILL,
        f"{_MODELLED}simulated odds, and the card to pass",
        _PLAYED,
    ),
    Entry("cinq-lievres", "dexterity.cinq_lievres.CinqLievres", Kind.SKILL, _EXACT_FOR_TWO, _PLAYED),
    Entry(
        "assassin",
        "dexterity.assassin.Assassin",
        Kind.SKILL,
        f"{_MODELLED}exact odds, and when to accuse",
        _PLAYED,
    ),
    Entry(
        "cache-cache-puce",
        "dexterity.cache_cache_puce.CacheCachePuce",
        Kind.SKILL,
        f"{_MODELLED}exact odds, and both sides' mixed strategies",
        "a linear program",
    ),
    Entry(
        "eleusis",
        "dexterity.eleusis.Eleusis",
        Kind.SKILL,
        "for an assumed set of secret rules: which are still possible, the card to try, when to guess, and exact odds",
        f"the book's examples, {_PLAYED}",
    ),
)
