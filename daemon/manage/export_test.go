package manage

const ImportBatch = importBatch
