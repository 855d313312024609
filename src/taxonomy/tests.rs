use super::*;
use crate::store::Transaction;
use crate::syntax::Source as Text;
use crate::term::known;

fn commit_text(store: &Store, terms: &Terms, name: &str, text: &str) -> (Store, Terms, Changes) {
    let mut transaction = Transaction::new(store, terms);
    transaction.load(&Text::new(name, text), known::BASE_KB, 10, |_, _| {}).unwrap();
    transaction.commit()
}

#[test]
fn adding_a_link_or_a_declaration_reuses_the_existing_layers() {
    let chain: String = (0..500).map(|n| format!("(genls C{n} C{})", n + 1)).collect();
    let (mut store, mut terms, _) =
        commit_text(&Store::default(), &Terms::default(), "chain", &chain);
    let mut taxonomy = Taxonomy::new(&store, &terms);
    let get_layer =
        |taxonomy: &Taxonomy| taxonomy.parts[0].layers[Relation::Genls as usize].clone().unwrap();
    let original_layer = get_layer(&taxonomy);
    let additions = [("(genls Leaf C0)", 502), ("(genlPreds kindOf genls) (kindOf C500 Top)", 503)];
    for (text, ancestor_count) in additions {
        let changes;
        (store, terms, changes) = commit_text(&store, &terms, text, text);
        taxonomy = taxonomy.next(&store, &terms, &changes);
        assert!(Arc::ptr_eq(&original_layer, &get_layer(&taxonomy)), "after {text}");
        let leaf = terms.find_symbol("Leaf").unwrap();
        assert_eq!(
            taxonomy.view_all(&terms).list_ancestors(Relation::Genls, leaf).len(),
            ancestor_count
        );
    }
}
