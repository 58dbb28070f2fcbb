/** These are memento-vault's names for settings that we have too. Ours wins when a file has both. */
export const RENAMED_KEYS: Record<string, string> = { agent_model: "llm_model" };

/** These settings of memento-vault have no effect here. They are not typing slips, so `doctor` only mentions them. */
export const IGNORED_KEYS =
  /^(?:\w+_min_score|recall_high_confidence|search_db_path|agent_delay_seconds|api_key|retrieval_log|project_maps_enabled|(?:recall_diagnostics|recall_skip|embedding|wikilink|pagerank|concept_index|reranker|deep_recall|inception)(?:_\w+)?|ppr_(?:max_expanded|alpha)|prf_(?:max_terms|top_docs)|rrf_k|multi_hop_max)$/;
