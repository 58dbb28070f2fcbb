import fc from "fast-check";
import { expect, test } from "vitest";
import { contentTerms } from "../../src/search/terms.js";
import { formsAmong, inflectedWords } from "../../src/search/word-forms.js";
import { Sandbox } from "../support/sandbox.js";

function finds(typed, written) {
  const [[word], terms] = [inflectedWords(typed), contentTerms(written)];
  return terms.includes(contentTerms(typed)[0]) || (word !== undefined && formsAmong(word, terms).length > 0);
}

/** Each group holds the forms and spellings of one word. */
const WORDS = {
  Russian: "миграция миграции миграцию миграциями, ошибка ошибок ошибками, код кода, запускать запускаем, счёт счета",
  Ukrainian: "помилка помилки помилок помилці, об'єкт обʼєкти об’єктів, налаштування налаштувань, сервер серверові",
  German: "Kündigung Kuendigungen, Größe Groesse, Migration Migrationen, Buch Bücher bucher, Ergebnis Ergebnisse",
  French: "échéance echeances, journal journaux, réseau réseaux, déployer déployé déployons, cœur coeurs",
  Spanish: "migración migraciones, rápido rapidas, luz luces, guardar guardamos guardado, año anos",
  Italian: "fattura fatture, banca banche, pagamento pagamenti, salvare salvato salviamo",
  Portuguese: "migração migrações migracoes, mensagem mensagens, canal canais, enviar enviado",
  Dutch: "factuur facturen, betaling betalingen, taak taken, map mappen, bestand bestanden",
  Polish: "płatność platnosci płatnościami, błąd błędy błędów, faktura faktury fakturze, kontener kontenerów",
  Czech: "platba platby plateb, soubor souborů souborech, nový nového, uživatel uzivatele",
  Turkish: "ışık IŞIK isik ışığı, ayar ayarları ayarlarda, şifre şifreler, İstek istekleri, dosya dosyanın",
  Greek: "πληρωμή πληρωμές ΠΛΗΡΩΜΩΝ, πρόβλημα προβλήματα, λογαριασμός λογαριασμού ΛΟΓΑΡΙΑΣΜΟΣ",
  Swedish: "faktura fakturan fakturorna, nyckel nycklar, fråga fraagor fragor",
  Danish: "betaling betalinger betalingerne, nøgle noegler, værktøj vaerktoejer",
  Finnish: "lasku laskut laskujen laskussa, asetus asetukset, käyttäjä kayttajat",
  Icelandic: "þjónusta thjonustu, aðgangur adgangi",
};

test.each(Object.entries(WORDS))("in %s, each form of a word finds the others, and no other word", (_, list) => {
  const forms = list.split(", ").flatMap((group, word) => group.split(" ").map((text) => ({ word, text })));
  const wrong = forms.flatMap((typed) =>
    forms
      .filter((written) => finds(typed.text, written.text) !== (typed.word === written.word))
      .map((written) => `${typed.text} → ${written.text}`),
  );
  expect(wrong).toEqual([]);
});

test.each([
  ["стол", "столица"],
  ["база", "базар"],
  ["Karte", "Kartoffel"],
  ["conta", "contrato"],
  ["plik", "plaża"],
])("%s does not find %s", (typed, written) => {
  expect(finds(typed, written)).toBe(false);
});

test("English prose is left to English stemming, apart from its foreign words", () => {
  expect(inflectedWords("what is the plan for this market")).toEqual([]);
  const prompt = "why does the export of all those old customer records drop every Kündigung";
  expect(inflectedWords(prompt).map(({ term }) => term)).toEqual(["kundigung"]);
});

test("any text can be read for its forms", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), (text) => {
      for (const word of inflectedWords(text)) expect(formsAmong(word, [word.term])).toEqual([]);
    }),
  );
});

test("search and recall find another form, and take no English word for one", async () => {
  const box = new Sandbox();
  box.write("ru.md", "# Миграции базы запускаем вручную\n");
  box.write("it.md", "# Fatture scadute\n");
  box.write("en.md", "# Orbits\n\nThe planet goes round the sun.\n");
  const ask = async (command, field, texts) => {
    const input = texts.map((text) => JSON.stringify({ [field]: text })).join("\n");
    const { stdout } = await box.run([command, "--batch", "--dir", box.vault], { input });
    const answers = stdout.trim().split("\n").map(JSON.parse);
    return answers.map((answer) => (answer.notes ?? answer).map(({ id }) => id));
  };
  expect(await ask("search", "query", ["миграцию", "fattura", "plan orbit", "plans"])).toEqual([
    ["ru"],
    ["it"],
    ["en"],
    [],
  ]);
  expect(await ask("recall", "prompt", ["как запускать миграцию базы"])).toEqual([["ru"]]);
});
