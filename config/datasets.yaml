# The catalogue: each built-in dataset's files, checksums, expected counts and training recipe.
# A recipe gives the paper's settings where it states them. docs/datasets.md says where the rest come from.

digits:
  title: Digits
  credit: Alpaydin and Kaynak 1998, UCI repository (CC BY 4.0), as shipped with scikit-learn
  reader: sklearn
  counts: {nodes: 1797, features: 64, classes: 10}
  recipes:
    all: &pointcloud {features: standardize, weight_decay: 1.0e-4, epochs: 500}

breast-cancer:
  title: Breast cancer
  credit: Wolberg, Street and Mangasarian 1995, UCI repository (CC BY 4.0), as shipped with scikit-learn
  reader: sklearn
  counts: {nodes: 569, features: 30, classes: 2}
  recipes:
    all: *pointcloud

cora:
  title: Cora
  credit: Sen et al. 2008; files by Yang et al. 2016 (MIT)
  reader: planetoid
  counts: {nodes: 2708, edges: 10556, features: 1433, classes: 7}
  official_splits: 1
  seeds_per_job: 5
  recipes:
    all: &homophilic {weight_decay: 1.0e-4, epochs: 1500}
  files:
    - url: https://github.com/kimiyoung/planetoid/raw/master/data
      folder: planetoid
      sha256:
        ind.cora.allx: 9419ba2f26f5c35243db64aba110e0f35a04851609e0dc5433450676ca6b8543
        ind.cora.ally: 2b998f5cc7fedc86e7f97ca2498f47a1ffc1462c29e2d578b23bf3f62b6e7d71
        ind.cora.graph: 58f13302f39dde8852dad6fe6d15b89b077b6d7f837626bce671ef80344b383d
        ind.cora.test.index: 297ce89af2b51a6a194181c7dbe1796c6a1cf9cd9349a88383b1b1e227867875
        ind.cora.tx: b9afbaa4a400df991f6f02ef677e1e44da55ffc04801fd02f9e673987829226a
        ind.cora.ty: 41f5ac76596a1699cc33f53084a2419e92961c42bb75f36fc38e616d348532ad
        ind.cora.x: 23cfa55d91c6f624233f5eb7b6e3f141f1bd2b2ae39608a63cf5d084bb27baab
        ind.cora.y: 94465c14eb53e04ca262198dcbb2521ee8af60fb3f3d546cd6ca24a511b0e7d1

citeseer:
  title: CiteSeer
  credit: Sen et al. 2008; files by Yang et al. 2016 (MIT)
  reader: planetoid
  counts: {nodes: 3327, edges: 9104, features: 3703, classes: 6}
  official_splits: 1
  seeds_per_job: 5
  recipes:
    all: *homophilic
  files:
    - url: https://github.com/kimiyoung/planetoid/raw/master/data
      folder: planetoid
      sha256:
        ind.citeseer.allx: 2ac30345d95c9ec933a817ee0bdd6a5f077f8c184a20e696910192d534414668
        ind.citeseer.ally: f704b2d986dde6c2669934de1f3ae5696a6cf9455c0f6b2646a2d135ea0a1c95
        ind.citeseer.graph: d79a4ef9d3e7169aee8946145f6b7306e35bc79bffad26346cfb94e10e9912a7
        ind.citeseer.test.index: 2af990671580b6b2df5d158d1038f8292e30c9cd821b5453f399659b25b723d4
        ind.citeseer.tx: 539a8906a2da97628d212f2fdd668c109a8b3f0d36574b59e5d3fd5b5303da21
        ind.citeseer.ty: 55e5bd1ba1e733a04598753ad1a8d57957f4b8f89e74519f41f4f4938767e4ce
        ind.citeseer.x: d20de19150741e555de0ed037195630fc194114ebc7fd72ced62810148aa22f6
        ind.citeseer.y: 8ba87e515d8e3ee3cf52f6d2c5b86aa73f11ecad825a808455209ec26cd54924

pubmed:
  title: PubMed
  credit: Namata et al. 2012; files by Yang et al. 2016 (MIT)
  reader: planetoid
  counts: {nodes: 19717, edges: 88648, features: 500, classes: 3}
  official_splits: 1
  seeds_per_job: 1
  recipes:
    all: *homophilic
  files:
    - url: https://github.com/kimiyoung/planetoid/raw/master/data
      folder: planetoid
      sha256:
        ind.pubmed.allx: 508e538e2abdccdd54c4d3e9f49d638b4af7107d85845f66ddea5a5152658b7e
        ind.pubmed.ally: 0c37bbe3b5014ec365e9d393cf4791925e5ed94fb194305d74f064a8d7b50f0e
        ind.pubmed.graph: 5b89f0036ca22909471f1e6558eb42fa06e0c730a577bde5b058b40638f81dc9
        ind.pubmed.test.index: b101d421688bbaecbd82e8a18f1e282378d6830f3a37666f28ebc47f844341b5
        ind.pubmed.tx: 4eb5f5d0f30f26497eb0ac6ac9719d09c67e284f1ed0385c93f3ef27a671da3d
        ind.pubmed.ty: ee2e0d4819d9fbcc403689c3bf2e49face401b605932f093bc58ab6461130fdd
        ind.pubmed.x: fbe9cb5c47200d1b7769a26e579be3b7130b556831f9d850e77c4c74f2599b33
        ind.pubmed.y: e6c807633307a07ed659249006536a147c7999c797f11a2560752990181b41b3

texas:
  title: Texas
  credit: CMU WebKB project; files by Pei et al. 2020 (no licence stated)
  reader: webkb
  counts: {nodes: 183, edges: 325, features: 1703, classes: 5}
  official_splits: 10
  recipes:
    all: {weight_decay: 1.0e-3, epochs: 1000, k: 2}
  files:
    - url: https://raw.githubusercontent.com/graphdml-uiuc-jlu/geom-gcn/f1fc0d14b3b019c562737240d06ec83b07d16a8f/new_data/texas
      folder: geom-gcn/new_data/texas
      sha256:
        out1_graph_edges.txt: 0fe85183243a78cbee9b85a684f8240963d04d1020d10e9cd2b8cfb25e33b476
        out1_node_feature_label.txt: cf5a3ca346cdd1210b8342e22517fcbbdae658065b7a3145f59350e50e6236a3
    - url: https://raw.githubusercontent.com/graphdml-uiuc-jlu/geom-gcn/f1fc0d14b3b019c562737240d06ec83b07d16a8f/splits
      folder: geom-gcn/splits
      sha256:
        texas_split_0.6_0.2_0.npz: 7ba77bf7a8856fcc0ab15623a611b8cdce994e820f577da914123fb4f45272b0
        texas_split_0.6_0.2_1.npz: 21cc244a96e3c51ad7993afb4dd227f90e467d82b964bb42d7d9fc500a6ef87f
        texas_split_0.6_0.2_2.npz: b9e96a699ccf3a4c31ffbd03e52b25570889833425d20fa44e06c37b327cf61e
        texas_split_0.6_0.2_3.npz: 1a7deeb1285009789d5e6045d7e39f7d019c9223d9a75a2b7ce5e26d33b51f63
        texas_split_0.6_0.2_4.npz: b5419ff3fe31adcae66fdb085d4f47d0b188e9436ab59f438632af969aafc674
        texas_split_0.6_0.2_5.npz: 68405fd1b9ff6105d99717220ecbd198785e338bf4a73abee722bbc9703d2667
        texas_split_0.6_0.2_6.npz: 8ad78b973164e70e5ac0d282e79adcbc6006e373909fbdfd72a13131e09040b8
        texas_split_0.6_0.2_7.npz: a84bcbf997365bddf5fdf72ed49dc7e435e475f8c6210f8cdee7c8581a2bd6df
        texas_split_0.6_0.2_8.npz: 65ba65f296f91d40d2d7d3c9369b67415094a7e254c6eee48cd6d6531c586fdf
        texas_split_0.6_0.2_9.npz: 4306981d654ad8835c000c1f73fb6c1e60dfe99e26c13a6073f3b0f4cc3ce6ee

wisconsin:
  title: Wisconsin
  credit: CMU WebKB project; files by Pei et al. 2020 (no licence stated)
  reader: webkb
  counts: {nodes: 251, edges: 515, features: 1703, classes: 5}
  official_splits: 10
  recipes:
    all: {weight_decay: 1.0e-3, epochs: 1000, k: 10}
  files:
    - url: https://raw.githubusercontent.com/graphdml-uiuc-jlu/geom-gcn/f1fc0d14b3b019c562737240d06ec83b07d16a8f/new_data/wisconsin
      folder: geom-gcn/new_data/wisconsin
      sha256:
        out1_graph_edges.txt: ebd213511c88fce1eda450c2f920600c4b8cbb38f02384856bcc47c6ec1807ae
        out1_node_feature_label.txt: a32b0aa38d42f0d36841e8a8cb646d197f0ff33a182ac75a2b4476aeed3c7e4b
    - url: https://raw.githubusercontent.com/graphdml-uiuc-jlu/geom-gcn/f1fc0d14b3b019c562737240d06ec83b07d16a8f/splits
      folder: geom-gcn/splits
      sha256:
        wisconsin_split_0.6_0.2_0.npz: f66f641e191d35d491cd3b63d6c2cd93c4b436da398984b44c19a8d4d7e7b1a5
        wisconsin_split_0.6_0.2_1.npz: 534aeb97266bd5a85a8587adf8eebad3f2e001c1240610f24b62c0ad0c2466ee
        wisconsin_split_0.6_0.2_2.npz: 047a5b641778ec3a4c76055fd7f18ecb2424c0952f20dfff7e1b17749d8acbdd
        wisconsin_split_0.6_0.2_3.npz: 706c27b4c51d046c0316f1e915f093e4a1fff48b3436b3e7c421eab596a99e77
        wisconsin_split_0.6_0.2_4.npz: 7ee813605eec086457aaff022cf3837f2f893fcf8bd37e3a8d2ff0c80e4c4f87
        wisconsin_split_0.6_0.2_5.npz: 8094ac2bdaf2cbea8f7a48df66a0800c809b2fd5942740e6b0441b660d3a0dd5
        wisconsin_split_0.6_0.2_6.npz: c423a8deea9b18f9ecb6cfd703578e2159df167de01fe7e6195b88995010252d
        wisconsin_split_0.6_0.2_7.npz: 57ad808c8d4dd94dc4404124370bbcebb3dcc597c2bea6457bf05f220adf1527
        wisconsin_split_0.6_0.2_8.npz: 27d4d62a2a6aea2cdc399302237512ab0d64fb0c84e648112f97c5896274e42f
        wisconsin_split_0.6_0.2_9.npz: 3c149cd124a19021031609e0d7743a7be59aae4f88c8d38410138e8f06f5daaf
