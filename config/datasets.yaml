# The catalogue: each built-in dataset's files, checksums, expected counts and training recipe.
# Under `pinned: false`, upstream's checksum is unknown; one that is listed there is of a converted copy.
# There, `download_mb` is that copy's size or, for OGB, a rough one; upstream's file may be several times larger.
# A recipe gives the paper's settings where it states them. docs/datasets.md says where the rest come from.

digits: &digits
  title: Digits
  credit: Alpaydin and Kaynak 1998, UCI repository, as shipped with scikit-learn
  licence: CC BY 4.0
  has_graph: false
  reader: sklearn
  counts: {nodes: 1797, features: 64, classes: 10}
  recipes:
    all: &pointcloud {features: standardize, weight_decay: 1.0e-4, epochs: 500}

breast-cancer: &cancer
  title: Breast cancer
  credit: Wolberg, Street and Mangasarian 1995, UCI repository, as shipped with scikit-learn
  licence: CC BY 4.0
  has_graph: false
  reader: sklearn
  counts: {nodes: 569, features: 30, classes: 2}
  recipes:
    all: *pointcloud

cora:
  title: Cora
  credit: Sen et al. 2008; files by Yang et al. 2016
  licence: MIT
  reader: planetoid
  download_mb: 0.6
  counts: {nodes: 2708, edges: 10556, features: 1433, classes: 7}
  homophily: 0.81
  official_splits: 1
  test_rows: 1000
  seeds_per_job: 5
  recipes:
    all: &homophilic {weight_decay: 1.0e-4, epochs: 1500}
  files: &cora_files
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
  credit: Sen et al. 2008; files by Yang et al. 2016
  licence: MIT
  reader: planetoid
  download_mb: 1
  counts: {nodes: 3327, edges: 9104, features: 3703, classes: 6}
  homophily: 0.736
  official_splits: 1
  test_rows: 1000
  seeds_per_job: 5
  recipes:
    all: *homophilic
  files: &citeseer_files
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
  credit: Namata et al. 2012; files by Yang et al. 2016
  licence: MIT
  reader: planetoid
  download_mb: 9
  counts: {nodes: 19717, edges: 88648, features: 500, classes: 3}
  homophily: 0.802
  official_splits: 1
  test_rows: 1000
  seeds_per_job: 1
  recipes:
    all: *homophilic
  files: &pubmed_files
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
  credit: CMU WebKB project; files by Pei et al. 2020
  licence: none stated
  reader: geom_gcn
  download_mb: 0.6
  counts: {nodes: 183, edges: 325, features: 1703, classes: 5}
  homophily: 0.108
  official_splits: 10
  recipes:
    all: {<<: &heterophilic {weight_decay: 1.0e-3, epochs: 1000}, k: 2}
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
  credit: CMU WebKB project; files by Pei et al. 2020
  licence: none stated
  reader: geom_gcn
  download_mb: 0.9
  counts: {nodes: 251, edges: 515, features: 1703, classes: 5}
  homophily: 0.196
  official_splits: 10
  recipes:
    all: {<<: *heterophilic, k: 10}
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

squirrel:
  title: Squirrel
  credit: Rozemberczki et al. 2021; files by Pei et al. 2020
  licence: none stated
  reader: geom_gcn
  download_mb: 24
  counts: {nodes: 5201, edges: 217073, features: 2089, classes: 5}
  homophily: 0.224
  official_splits: 10
  seeds_per_job: 2
  recipes:
    all: {<<: *heterophilic, k: 3}
  files:
    - url: https://raw.githubusercontent.com/graphdml-uiuc-jlu/geom-gcn/f1fc0d14b3b019c562737240d06ec83b07d16a8f/new_data/squirrel
      folder: geom-gcn/new_data/squirrel
      sha256:
        out1_graph_edges.txt: 453d8e96754d68e2ab0a7ebb56f93506b59531d95abaec7a2b46fe1eae7c39cd
        out1_node_feature_label.txt: ac15ab755983717a187992eef8ce2017aae33ea444fd655b07e4662690dcc03a
    - url: https://raw.githubusercontent.com/graphdml-uiuc-jlu/geom-gcn/f1fc0d14b3b019c562737240d06ec83b07d16a8f/splits
      folder: geom-gcn/splits
      sha256:
        squirrel_split_0.6_0.2_0.npz: f112b88d3354e86d164d4d915b6a1f695c10f0e01e3e6b9893fc7b09bb93191d
        squirrel_split_0.6_0.2_1.npz: 2486c687c8befb55930a6237f76f1d86ce2ba345782eda6157f4e752d05f304f
        squirrel_split_0.6_0.2_2.npz: d62ff83862ad96022d3400dfc9b7ca405834ca62767319d97c36b3f02db978c0
        squirrel_split_0.6_0.2_3.npz: af3d90e0b2718ac7417e10e8b5b382443667412e846cabc3cc4e4a592f4cedae
        squirrel_split_0.6_0.2_4.npz: fbe848298bb72b88db0704050cf216e2a93c916540d577906f3e644b679a6a2c
        squirrel_split_0.6_0.2_5.npz: cd04fab46a181151ddd97ce93c65fe79558fb79ffa230b62f488ebfaf5fdcd75
        squirrel_split_0.6_0.2_6.npz: b9189f7903ca7556a025c54dd5be6c00ec5952d4299e71630bc9876157676412
        squirrel_split_0.6_0.2_7.npz: ea7fb3ca5d5aa45b917b99fb7d64d4e87322b2b5303a0156c547aa3f1a6c8941
        squirrel_split_0.6_0.2_8.npz: b43faa190ca6dd4885a39dfc2a93d59f56f5174f3567bdbc49b18dd9cd9b7fb4
        squirrel_split_0.6_0.2_9.npz: 529ade4b86fd191908a96011f25c454653083674b6d4f090b3fdd27af2d14f62

chameleon:
  title: Chameleon
  credit: Rozemberczki et al. 2021; files by Pei et al. 2020
  licence: none stated
  reader: geom_gcn
  download_mb: 11
  counts: {nodes: 2277, edges: 36101, features: 2325, classes: 5}
  homophily: 0.235
  official_splits: 10
  seeds_per_job: 5
  recipes:
    all: {<<: *heterophilic, k: 3}
  files:
    - url: https://raw.githubusercontent.com/graphdml-uiuc-jlu/geom-gcn/f1fc0d14b3b019c562737240d06ec83b07d16a8f/new_data/chameleon
      folder: geom-gcn/new_data/chameleon
      sha256:
        out1_graph_edges.txt: 45ac593de9207470090230c8fd76beeb2f60b5371a9be088e8bf31e7f0619a4b
        out1_node_feature_label.txt: 5fd29736ff31b43a1bfcf305bc8b4cffc3103fb0957667976b2ea0f78aedcf5b
    - url: https://raw.githubusercontent.com/graphdml-uiuc-jlu/geom-gcn/f1fc0d14b3b019c562737240d06ec83b07d16a8f/splits
      folder: geom-gcn/splits
      sha256:
        chameleon_split_0.6_0.2_0.npz: 36605525b69be4e7df5b31fe6a1d044288c6ebf9f9f0514ca151f6a36afc5e8b
        chameleon_split_0.6_0.2_1.npz: d0779d5a1bedf1967d394468a52c0175fb00595d361fba897faf73322386c952
        chameleon_split_0.6_0.2_2.npz: 86ad0d827bf4301dff830598fc0b70d0dd8689c5b4d72dab1d87a6c1970c4c6e
        chameleon_split_0.6_0.2_3.npz: 37b3e994adf3afc55e16b617ed05af4e3ce308800755839084d77eced0528e9d
        chameleon_split_0.6_0.2_4.npz: f6b1d067b2b330132839d8b6120077bdc6cf759f7ce421f881a02e2953ec4596
        chameleon_split_0.6_0.2_5.npz: e7661834275c826692510cea0457b18b2c1ee38771f178d06e701b97541a1f6d
        chameleon_split_0.6_0.2_6.npz: 16648d1197c1d3a2dec385346212c382030b0d5a8c997f4255aa2afa68a6b174
        chameleon_split_0.6_0.2_7.npz: 61adcc53846becefecd466a5364dda23b983d387d1ac5d58c6e24d080c0fcba7
        chameleon_split_0.6_0.2_8.npz: 7076ad5341a8218b1f5b6eccf9cfd15d28286ea11ef5c06eeee77af24ff2bf63
        chameleon_split_0.6_0.2_9.npz: 743c4f813bf6130398a6511eb9ff07d2366c73bd6c7fddaf226a3f9e2917e0e7

# Upstream's files were a copy of Texas's until July 2022. These checksums are of the corrected ones.
cornell:
  title: Cornell
  credit: CMU WebKB project; files by Pei et al. 2020
  licence: none stated
  reader: geom_gcn
  download_mb: 0.7
  counts: {nodes: 183, edges: 298, features: 1703, classes: 5}
  homophily: 0.131
  official_splits: 10
  recipes:
    all: *heterophilic
  files:
    - url: https://raw.githubusercontent.com/graphdml-uiuc-jlu/geom-gcn/1124af17444d7fd09686504ec46caa3f39f4f632/new_data/cornell
      folder: geom-gcn/new_data/cornell
      sha256:
        out1_graph_edges.txt: 12dc60defc4f8a1f18499e3695bfd62ef0421f9b722297276e7f02dec7ae3dca
        out1_node_feature_label.txt: 38561ad44e29199a826ccef7f94f469b94a912076f83fbc453a69b8ac2b4b858
    - url: https://raw.githubusercontent.com/graphdml-uiuc-jlu/geom-gcn/f1fc0d14b3b019c562737240d06ec83b07d16a8f/splits
      folder: geom-gcn/splits
      sha256:
        cornell_split_0.6_0.2_0.npz: 14022a1e19ec7fc0a07a2c06a785a2f9dc52809dbcd1c14fc318f7800675d73f
        cornell_split_0.6_0.2_1.npz: 5568fa27e968a724c92211bf97026a36a08893cf94b218043e49b4c973c35cfb
        cornell_split_0.6_0.2_2.npz: 763fc1f423395e4172617fa5b6bc0d7adad2241e5fedd1a4f0a098a67f9dc8e9
        cornell_split_0.6_0.2_3.npz: 4334321cd9ec42de9d51107fb9a6dc310512e0921bc1cff0f390301ee37315fa
        cornell_split_0.6_0.2_4.npz: 2b6b3ef396f4dc7fcdc276fb16b88bb87409b25879dd672b3a506eca844dd8d7
        cornell_split_0.6_0.2_5.npz: 1a40ef8b20aa9e1aa850e1abdaba3efac1f66c98ef2c6a59eadefa21136ece6b
        cornell_split_0.6_0.2_6.npz: bcddf4ab59eae4c7d47b8a6cec9025a54ec0e6d3f3bdcd7678e201f25ace4642
        cornell_split_0.6_0.2_7.npz: 2b497e12dfc123d7e7c9bb4fc4a82b5bee18409e109a3e3a04da439cacec964d
        cornell_split_0.6_0.2_8.npz: 5c4e110d252d7ad156b2e4cd34b6dbd1cecbcc1755f8d72e932cc2a54f2b643c
        cornell_split_0.6_0.2_9.npz: 80f1531807194d301affbf6f879a4ab4f56a19bdccb62d192e3ecd1b5275f052

actor:
  title: Actor
  credit: Tang et al. 2009; files by Pei et al. 2020
  licence: none stated
  reader: geom_gcn
  download_mb: 0.7
  counts: {nodes: 7600, edges: 30019, features: 932, classes: 5}
  homophily: 0.219
  official_splits: 10
  seeds_per_job: 2
  recipes:
    all: *heterophilic
  files:
    - url: https://raw.githubusercontent.com/graphdml-uiuc-jlu/geom-gcn/f1fc0d14b3b019c562737240d06ec83b07d16a8f/new_data/film
      folder: geom-gcn/new_data/film
      sha256:
        out1_graph_edges.txt: 997cdce67ea9c29257d3ffe796328391931901cf823830affa453178b60e2c3e
        out1_node_feature_label.txt: 1d5cdd094f8b91e770f6decfca85b35cf42f75d1efb51055fd6af16e11820ff8
    - url: https://raw.githubusercontent.com/graphdml-uiuc-jlu/geom-gcn/f1fc0d14b3b019c562737240d06ec83b07d16a8f/splits
      folder: geom-gcn/splits
      sha256:
        film_split_0.6_0.2_0.npz: 4505a41d4e90abd94d1ec22571ce528b09ad7cf20d87f764aebd4177590767f5
        film_split_0.6_0.2_1.npz: 1871b0d24e3977c41e378fd24acc8025b63f86b77739be77a5b558d1287f207d
        film_split_0.6_0.2_2.npz: d26680e911ef3ecc9fc2a26d90c9d35028c63aadd7a5aea774649d1496c282cb
        film_split_0.6_0.2_3.npz: 6755ad5f6a0be8594b344af3d2261eed935b83b73c4d70136e1a7beea7f78cb0
        film_split_0.6_0.2_4.npz: 328fdca62b25074f21f2922518e042f24b3b8a1fc378f9dfb2cae36439aed902
        film_split_0.6_0.2_5.npz: 5b3161a8dc8de4b2e651ebd56d68e768d1377044895b325566117fe26ab81cb7
        film_split_0.6_0.2_6.npz: e251b38abd4d7931b5e9ae5aba99dcdf87f0be283bdf6e65421274a1c9ef1df6
        film_split_0.6_0.2_7.npz: 12164ef9f5620a2f12a387f4f2b8636859d42201101d6d32829ade62d5a98326
        film_split_0.6_0.2_8.npz: 405cd1f7f631f678119f8bf2405809e86614d532985beb59566fcf95abd35b3f
        film_split_0.6_0.2_9.npz: 505691c5d41bb37b20d085415dcdde2e8e68b5bc4e1feb2c0e361308002012bb

cs:
  title: CS
  credit: Shchur et al. 2018
  licence: MIT
  reader: coauthor
  download_mb: 3
  counts: {nodes: 18333, edges: 163788, features: 6805, classes: 15}
  homophily: 0.808
  seeds_per_job: 1
  recipes:
    all: *homophilic
  files:
    - url: https://github.com/shchur/gnn-benchmark/raw/1e72912a0810cdf27ae54fd589a3b43358a2b161/data/npz
      folder: coauthor
      pinned: false
      sha256:
        ms_academic_cs.npz: cc99dff7138335f634ca31e5ebe1ce92bae7972c09675ef820276019260eaa11

physics:
  title: Physics
  credit: Shchur et al. 2018
  licence: MIT
  reader: coauthor
  download_mb: 4
  counts: {nodes: 34493, edges: 495924, features: 8415, classes: 5}
  homophily: 0.931
  seeds_per_job: 1
  recipes:
    all: *homophilic
  files:
    - url: https://github.com/shchur/gnn-benchmark/raw/1e72912a0810cdf27ae54fd589a3b43358a2b161/data/npz
      folder: coauthor
      pinned: false
      sha256:
        ms_academic_phy.npz: c598b313ee474875ef5e6b0dc2d06cacbae80572ebb9d4baa92512decb85bfe0

github: &github
  title: GitHub
  credit: MUSAE GitHub developers, Rozemberczki et al. 2021
  licence: GPL-3.0
  reader: musae
  download_mb: 2.4
  counts: {nodes: 37700, edges: 578006, features: 4005, classes: 2}
  homophily: 0.845
  seeds_per_job: 1
  recipes:
    all: *homophilic
  files:
    - url: https://snap.stanford.edu/data
      folder: musae-github
      pinned: false
      sha256:
        git_web_ml.zip: 56c0c1c2c460dc4c7bf89357b1fec020f45e2ecebab81d131d073b10e28ec031

chameleon-filtered:
  title: Chameleon, filtered
  credit: Platonov et al. 2023
  licence: MIT
  reader: heterophilous
  download_mb: 0.1
  counts: {nodes: 890, edges: 17708, features: 2325, classes: 5}
  homophily: 0.236
  official_splits: 10
  recipes:
    all: *heterophilic
  files:
    - url: https://github.com/yandex-research/heterophilous-graphs/raw/a431395582e929d88271309716bea4fe24ce6318/data
      folder: heterophilous
      sha256:
        chameleon_filtered.npz: bf46f07e1fb5249280447e5fe3100f3e82fc4b93ad1e13ffcfdec924b6ac0bb5

squirrel-filtered:
  title: Squirrel, filtered
  credit: Platonov et al. 2023
  licence: MIT
  reader: heterophilous
  download_mb: 0.2
  counts: {nodes: 2223, edges: 93996, features: 2089, classes: 5}
  homophily: 0.207
  seeds_per_job: 5
  official_splits: 10
  recipes:
    all: *heterophilic
  files:
    - url: https://github.com/yandex-research/heterophilous-graphs/raw/a431395582e929d88271309716bea4fe24ce6318/data
      folder: heterophilous
      sha256:
        squirrel_filtered.npz: f06370ffb3116c5de8b7a600005400b2293c025e0ce2f6916d8201a825505ac7

tolokers:
  title: Tolokers
  credit: Platonov et al. 2023
  licence: MIT
  reader: heterophilous
  download_mb: 1.3
  counts: {nodes: 11758, edges: 1038000, features: 10, classes: 2}
  homophily: 0.595
  metric: roc_auc
  seeds_per_job: 1
  official_splits: 10
  test_to_train: 0.5
  recipes:
    all: *heterophilic
  files:
    - url: https://github.com/yandex-research/heterophilous-graphs/raw/a431395582e929d88271309716bea4fe24ce6318/data
      folder: heterophilous
      sha256:
        tolokers.npz: dacf3ac94cec53d03cd2adb5255c08b33dee1656c33ca8164a464bd9450a1667

minesweeper:
  title: Minesweeper (synthetic)
  credit: Platonov et al. 2023
  licence: MIT
  reader: heterophilous
  download_mb: 0.1
  counts: {nodes: 10000, edges: 78804, features: 7, classes: 2}
  homophily: 0.683
  metric: roc_auc
  seeds_per_job: 1
  official_splits: 10
  test_to_train: 0.5
  recipes:
    all: *heterophilic
  files:
    - url: https://github.com/yandex-research/heterophilous-graphs/raw/a431395582e929d88271309716bea4fe24ce6318/data
      folder: heterophilous
      sha256:
        minesweeper.npz: e664c8dacf1e8ac466c2c09ed4b237bd2c5541f47a6eae9c6092cb87f16412b3

roman-empire:
  title: Roman Empire
  credit: Platonov et al. 2023
  licence: MIT
  reader: heterophilous
  counts: {nodes: 22662, edges: 65854, features: 300, classes: 18}
  seeds_per_job: 1
  official_splits: 10
  test_to_train: 0.5
  recipes:
    all: *heterophilic
  files:
    - url: https://github.com/yandex-research/heterophilous-graphs/raw/a431395582e929d88271309716bea4fe24ce6318/data
      folder: heterophilous
      pinned: false
      sha256:
        roman_empire.npz: []

tadpole:
  title: TadPole
  credit: ADNI; Marinescu et al. 2018; folds and features by Kazi et al. 2022
  licence: restricted by the ADNI data use agreement
  reader: tadpole
  download_mb: 3
  terms: it holds measurements of patients from ADNI (adni.loni.usc.edu), whose data use agreement forbids passing them on
  has_graph: false
  counts: {nodes: 564, features: 30, classes: 3}
  official_splits: 10
  test_to_train: 0.125
  recipes:
    all: {<<: *pointcloud, epochs: 800, k: 3}
  files:
    - url: https://github.com/lcosmo/DGM_pytorch/raw/489b43c69af7/data
      folder: tadpole
      sha256:
        tadpole_data.pickle: 67a58253549dacd534e9d076f50ea5f2a1e920774b7f592f9887afa085daf7c7

ogbn-arxiv:
  title: ogbn-arxiv
  credit: Hu et al. 2020, from the Microsoft Academic Graph (Wang et al. 2020)
  licence: ODC-BY
  reader: ogb
  download_mb: 80
  task: subgraphs
  counts: {nodes: 169343, edges: 1166243, features: 128, classes: 40}
  official_splits: 1
  seeds_per_job: 1
  recipes:
    all: &arxiv {lr: 1.0e-3, epochs: 100, width: 128, symmetrize: true, fanout: 1000, eval_samples: 3}
  files:
    - url: https://snap.stanford.edu/ogb/data/nodeproppred
      folder: ogb
      sha256:
        arxiv.zip: 49f85c801589ecdcc52cfaca99693aaea7b8af16a9ac3f41dd85a5f3193fe276

# The 128 leading singular vectors of the features make them dense and as wide as those of ogbn-arxiv.
github-subgraphs:
  <<: *github
  title: GitHub in subgraphs
  stand_in: the OGB graphs
  task: subgraphs
  options: {components: 128}
  counts: {nodes: 37700, edges: 578006, features: 128, classes: 2}
  recipes:
    all: *arxiv

ogbn-products:
  title: ogbn-products
  credit: Hu et al. 2020, from Bhatia et al. 2016 and Chiang et al. 2019
  licence: Amazon licence
  reader: ogb
  download_mb: 1400
  task: subgraphs
  options: {undirected: true}
  # Both directions of OGB's 61,859,140 edges, with each of the 128 self-loops once.
  counts: {nodes: 2449029, edges: 123718152, features: 100, classes: 47}
  official_splits: 1
  seeds_per_job: 1
  recipes:
    all: {epochs: 30, width: 128, fanout: 200, eval_samples: 1}
  files:
    - url: https://snap.stanford.edu/ogb/data/nodeproppred
      folder: ogb
      pinned: false
      sha256:
        products.zip: []

qm9:
  title: QM9
  credit: Ramakrishnan et al. 2014 and Ruddigkeit et al. 2012; tensors by PyTorch Geometric
  licence: none stated
  reader: qm9
  download_mb: 54
  task: molecules
  metric: r2
  counts: {graphs: 130831, features: 11, targets: 19}
  seeds_per_job: 1
  recipes:
    all: &molecules {features: standardize, lr: 2.0e-3, epochs: 60, width: 128, batch_size: 64, pooling: sum, targets: 12}
  files:
    - &qm9_file
      url: https://data.pyg.org/datasets
      folder: qm9
      pinned: false
      sha256:
        qm9_v3.zip: 1489a68274a7d71668354b047f9a1bd126d809fdf38bc684512b78a3b6965d9d

qm9-5000:
  title: QM9, 5,000 molecules
  credit: Ramakrishnan et al. 2014 and Ruddigkeit et al. 2012; tensors by PyTorch Geometric
  licence: none stated
  reader: qm9
  source: qm9
  options: {subset: 5000}
  task: molecules
  metric: r2
  counts: {graphs: 5000, features: 11, targets: 19}
  seeds_per_job: 2
  recipes:
    all: *molecules
  files: [*qm9_file]

qm9-bonds: &qm9_gap
  title: QM9's gap from bonds
  credit: Ramakrishnan et al. 2014 and Ruddigkeit et al. 2012; tensors by PyTorch Geometric
  licence: none stated
  reader: qm9
  source: qm9
  options: &gap {subset: 10000, targets: ["gap [eV]"]}
  task: molecules
  metric: r2
  counts: {graphs: 10000, features: 11, targets: 1}
  seeds_per_job: 5
  recipes:
    all: &sets {features: standardize, lr: 5.0e-3, epochs: 15, batch_size: 64}
  files: [*qm9_file]
qm9-positions:
  <<: *qm9_gap
  title: QM9's gap from positions
  options: {<<: *gap, positions: true}
  has_graph: false
  counts: {graphs: 10000, features: 8, targets: 1}

alchemy: &alchemy
  title: Alchemy
  credit: Chen et al. 2019; files by Morris et al. 2020
  licence: none stated
  reader: tu
  options: {attributes: false} # These are the atoms' coordinates, which change when a molecule is rotated.
  revision: 2
  task: molecules
  metric: r2
  counts: {graphs: 202579, targets: 12}
  seeds_per_job: 1
  recipes:
    all: *molecules
  files:
    - url: https://www.chrsmrrs.com/graphkerneldatasets
      folder: tu
      pinned: false
      sha256:
        alchemy_full.zip: []

alchemy-atoms: {<<: *alchemy, title: "Alchemy, atom types only", source: alchemy, revision: 1} # the same data

aero:
  title: Rocket nose
  credit: Computed by this workflow with Gmsh (Geuzaine and Remacle 2009) and SU2 (Economon et al. 2016)
  licence: MIT
  reader: su2
  stand_in: the paper's Aerothermodynamics field, which is unpublished
  has_graph: false
  options: &nose {mesh_size: 0.004, crop: [[-0.12, 0.12], [-0.22, 0.22]], points: 3000, classes: 4}
  seeds_per_job: 5
  recipes:
    all: &flow {<<: *pointcloud, epochs: 1000, k: 7}

aero-7:
  title: Rocket nose, 7 classes
  credit: Computed by this workflow with Gmsh (Geuzaine and Remacle 2009) and SU2 (Economon et al. 2016)
  licence: MIT
  reader: su2
  stand_in: the paper's Aerothermodynamics field, which is unpublished
  source: aero
  has_graph: false
  options: {<<: *nose, classes: 7}
  seeds_per_job: 5
  recipes:
    all: *flow

bluntfin:
  title: Blunt fin
  credit: Hung and Buning 1985 (NASA Ames), from the VTK data
  licence: BSD-style
  reader: plot3d
  download_mb: 1.3
  stand_in: the paper's Aerothermodynamics field, which is unpublished
  has_graph: false
  options: &fin {crop: [[-1.5, 1.5], [0, 2.5], [0, 2]], points: 3000, classes: 4}
  seeds_per_job: 5
  recipes:
    all: *flow
  files:
    - &fin_files
      url: https://github.com/pyvista/data/raw/126ee906165a/Data
      folder: cfd/bluntfin
      sha256:
        bluntfinxyz.bin: b0748b066152c7001d2979245e729da32b44eb6f171b0c49cf6ed0eb84fe0e6a
        bluntfinq.bin: 1fa8642d08f6bbbda6a7bc95571a06ec26afa8abac556a7330bfc74b60899397

bluntfin-7:
  title: Blunt fin, 7 classes
  credit: Hung and Buning 1985 (NASA Ames), from the VTK data
  licence: BSD-style
  reader: plot3d
  stand_in: the paper's Aerothermodynamics field, which is unpublished
  source: bluntfin
  has_graph: false
  options: {<<: *fin, classes: 7}
  seeds_per_job: 5
  recipes:
    all: *flow
  files: [*fin_files]

ogbg-molbace:
  title: ogbg-molbace
  credit: Hu et al. 2020, from MoleculeNet (Wu et al. 2018)
  licence: MIT
  reader: ogb_molecules
  task: molecules
  metric: roc_auc
  counts: {graphs: 1513, nodes: 51577, edges: 111536, targets: 1}
  official_splits: 1
  test_rows: 71
  seeds_per_job: 1
  recipes:
    all: &scaffolds {protocol: official, lr: 1.0e-3, epochs: 100, width: 64, batch_size: 64}
  files:
    - url: https://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download
      folder: ogb
      unpacked: molecules/ogbg_molbace
      pinned: false
      sha256:
        bace.zip: []

ogbg-molbbbp:
  title: ogbg-molbbbp
  credit: Hu et al. 2020, from MoleculeNet (Wu et al. 2018)
  licence: MIT
  reader: ogb_molecules
  task: molecules
  metric: roc_auc
  counts: {graphs: 2039, nodes: 49068, edges: 105842, targets: 1}
  official_splits: 1
  test_rows: 96
  seeds_per_job: 1
  recipes:
    all: *scaffolds
  files:
    - url: https://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download
      folder: ogb
      unpacked: molecules/ogbg_molbbbp
      pinned: false
      sha256:
        bbbp.zip: []

ogbg-molhiv:
  title: ogbg-molhiv
  credit: Hu et al. 2020, from MoleculeNet (Wu et al. 2018)
  licence: MIT
  reader: ogb_molecules
  task: molecules
  metric: roc_auc
  counts: {graphs: 41127, targets: 1}
  official_splits: 1
  seeds_per_job: 1
  recipes:
    all: *scaffolds
  files:
    - url: https://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download
      folder: ogb
      unpacked: molecules/ogbg_molhiv
      pinned: false
      sha256:
        hiv.zip: []

ogbg-molsider:
  title: ogbg-molsider
  credit: Hu et al. 2020, from MoleculeNet (Wu et al. 2018)
  licence: MIT
  reader: ogb_molecules
  task: molecules
  metric: roc_auc
  counts: {graphs: 1427, targets: 27}
  official_splits: 1
  seeds_per_job: 1
  recipes:
    all: *scaffolds
  files:
    - url: https://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download
      folder: ogb
      unpacked: molecules/ogbg_molsider
      pinned: false
      sha256:
        sider.zip: []

# The benchmarks of the rival methods (docs/rivals.md).

wine: &wine
  title: Wine
  credit: Aeberhard and Forina 1991, UCI repository, as shipped with scikit-learn
  licence: CC BY 4.0
  has_graph: false
  reader: sklearn
  counts: {nodes: 178, features: 13, classes: 3}
  recipes:
    all: *pointcloud

# These have the numbers of training and validation rows that Franceschi et al. 2019 set, in ten splits of our own.
wine-few:
  <<: *wine
  title: Wine, 10 labels
  source: wine
  options: {labels: [10, 20], standardize: true}
  official_splits: 10
  recipes:
    all: &published_labels {<<: *pointcloud, features: raw, protocol: official}
breast-cancer-few:
  <<: *cancer
  title: Breast cancer, 10 labels
  source: breast-cancer
  options: {labels: [10, 20], standardize: true}
  official_splits: 10
  recipes:
    all: *published_labels
digits-few:
  <<: *digits
  title: Digits, 50 labels
  source: digits
  options: {labels: [50, 100]}
  official_splits: 10
  recipes:
    all: *published_labels

cora-no-edges:
  title: Cora without edges
  credit: Sen et al. 2008; files by Yang et al. 2016
  licence: MIT
  reader: planetoid
  source: cora
  has_graph: false
  counts: {nodes: 2708, features: 1433, classes: 7}
  official_splits: 1
  test_rows: 1000
  seeds_per_job: 5
  recipes:
    all: &public_split {<<: *homophilic, protocol: official}
  files: *cora_files

citeseer-no-edges:
  title: CiteSeer without edges
  credit: Sen et al. 2008; files by Yang et al. 2016
  licence: MIT
  reader: planetoid
  source: citeseer
  has_graph: false
  counts: {nodes: 3327, features: 3703, classes: 6}
  official_splits: 1
  test_rows: 1000
  seeds_per_job: 5
  recipes:
    all: *public_split
  files: *citeseer_files

pubmed-no-edges:
  title: PubMed without edges
  credit: Namata et al. 2012; files by Yang et al. 2016
  licence: MIT
  reader: planetoid
  source: pubmed
  has_graph: false
  counts: {nodes: 19717, features: 500, classes: 3}
  official_splits: 1
  test_rows: 1000
  seeds_per_job: 1
  recipes:
    all: *public_split
  files: *pubmed_files

cora-attacked-0: &attacked_cora
  title: Cora, 0 % attacked
  credit: Sen et al. 2008; attack by Zügner and Günnemann 2019; files by Jin et al. 2020
  licence: MIT for the clean graph; none stated for the rest
  reader: attacked
  download_mb: 0.8
  options: {graph: cora, rate: 0}
  counts: {nodes: 2485, edges: 10138, features: 1433, classes: 7}
  homophily: 0.804
  official_splits: 1
  test_rows: 1988
  seeds_per_job: 5
  recipes:
    all: *public_split
  files:
    - url: https://github.com/danielzuegner/gnn-meta-attack/raw/982d900d05f1/data
      folder: attacked
      sha256:
        cora.npz: 398a5c8f949a4f2a3c8fb248f777d2756c654de714762d6a18c04eaa19a96271
    - url: https://github.com/ChandlerBang/Pro-GNN/raw/90e11956bf81/meta
      folder: attacked
      sha256:
        cora_meta_adj_0.1.npz: fbb6b1485cdfa93ae23501f950b43f4dc96eb09099f5fec3d67b93a92394dbd7
        cora_meta_adj_0.25.npz: 2e0e4eb2293a48f9a54c612bb1ac36b7ef4e643626acf4c159792b2cb6b534d8
    - url: https://github.com/ChandlerBang/Pro-GNN/raw/90e11956bf81/splits
      folder: attacked
      sha256:
        cora_prognn_splits.json: 40a3e7e4025c349095d425c597a9db53b2ddd2437f0d5ccf7b46417d912f1db0
cora-attacked-10:
  <<: *attacked_cora
  title: Cora, 10 % attacked
  source: cora-attacked-0
  options: {graph: cora, rate: 0.1}
  counts: {nodes: 2485, edges: 11134, features: 1433, classes: 7}
  homophily: 0.745
cora-attacked-25:
  <<: *attacked_cora
  title: Cora, 25 % attacked
  source: cora-attacked-0
  options: {graph: cora, rate: 0.25}
  counts: {nodes: 2485, edges: 12492, features: 1433, classes: 7}
  homophily: 0.661

citeseer-attacked-0: &attacked_citeseer
  title: CiteSeer, 0 % attacked
  credit: Sen et al. 2008; attack by Zügner and Günnemann 2019; files by Jin et al. 2020
  licence: MIT for the clean graph; none stated for the rest
  reader: attacked
  download_mb: 1.5
  options: {graph: citeseer, rate: 0}
  counts: {nodes: 2110, edges: 7336, features: 3703, classes: 6}
  homophily: 0.736
  official_splits: 1
  test_rows: 1688
  seeds_per_job: 5
  recipes:
    all: *public_split
  files:
    - url: https://github.com/danielzuegner/gnn-meta-attack/raw/982d900d05f1/data
      folder: attacked
      sha256:
        citeseer.npz: 36e9a5bbe84eaa0c3c6b226f8b27450bb79246a5df22c375b3bacddb856efa8e
    - url: https://github.com/ChandlerBang/Pro-GNN/raw/90e11956bf81/meta
      folder: attacked
      sha256:
        citeseer_meta_adj_0.1.npz: 5c333f8c92267ccd6f08ec27c421e9f0a17d9dda58729c93c7c823794c7c23f3
        citeseer_meta_adj_0.25.npz: 63ff4f587683c93f36ff9ef987b9efad36260af5407bdf1a4175359dfb25ce91
    - url: https://github.com/ChandlerBang/Pro-GNN/raw/90e11956bf81/splits
      folder: attacked
      sha256:
        citeseer_prognn_splits.json: 12ab5787371b8826691d0c6f33ba7c250dff2754a0f571578bc83920594bb9a3
citeseer-attacked-10:
  <<: *attacked_citeseer
  title: CiteSeer, 10 % attacked
  source: citeseer-attacked-0
  options: {graph: citeseer, rate: 0.1}
  counts: {nodes: 2110, edges: 8064, features: 3703, classes: 6}
  homophily: 0.68
citeseer-attacked-25:
  <<: *attacked_citeseer
  title: CiteSeer, 25 % attacked
  source: citeseer-attacked-0
  options: {graph: citeseer, rate: 0.25}
  counts: {nodes: 2110, edges: 9098, features: 3703, classes: 6}
  homophily: 0.611

mnist-test: &mnist
  title: MNIST's test images
  credit: LeCun, Cortes and Burges 1998
  licence: none stated
  reader: mnist
  download_mb: 1.7
  has_graph: false
  counts: {nodes: 10000, features: 784, classes: 10}
  seeds_per_job: 2
  recipes:
    all: {<<: *pointcloud, features: raw}
  files:
    - url: https://github.com/daniel-e/machine_learning/raw/7d1684e309da/data/mnist
      folder: mnist-test
      sha256:
        t10k-images-idx3-ubyte.gz: 9fe7630f90c0e670227960a294637bc2e78a29d724810e24204eb342c9f033a1
        t10k-labels-idx1-ubyte.gz: 2c54c993d38068b3c3adb720a5cdee07065a066a7b36e7d1df720548d6359eba
mnist-test-pca:
  <<: *mnist
  title: MNIST's test images, 50 components
  source: mnist-test
  options: {components: 50}
  counts: {nodes: 10000, features: 50, classes: 10}
mnist-points: &digit_points
  <<: *mnist
  title: MNIST as points
  source: mnist-test
  reader: digit_points
  task: molecules
  counts: {graphs: 10000, nodes: 480000, features: 2, classes: 10}
  seeds_per_job: 5
  recipes:
    all: *sets
mnist-points-noisy:
  <<: *digit_points
  title: MNIST as points, among noise
  options: {noise_columns: 14}
  counts: {graphs: 10000, nodes: 480000, features: 16, classes: 10}

hidden-clusters: &hidden
  title: Hidden clusters (generated)
  credit: Generated by lgi
  licence: MIT
  reader: hidden_clusters
  task: molecules
  metric: r2
  has_graph: false
  counts: {graphs: 2500, nodes: 160000, targets: 1}
  seeds_per_job: 5
  recipes:
    all: *sets
hidden-circle: {<<: *hidden, title: Hidden circle (generated), reader: hidden_field, options: {space: circle}}
hidden-sphere: {<<: *hidden, title: Hidden sphere (generated), reader: hidden_field, options: {space: sphere}}
hidden-tree: {<<: *hidden, title: Hidden tree (generated), reader: hidden_field, options: {space: tree}}

optdigits: &pmlb
  credit: The Penn Machine Learning Benchmarks (Olson et al. 2017; Romano et al. 2021), from UCI, StatLib and OpenML
  licence: MIT for the collection; each table keeps its source's terms
  reader: pmlb
  has_graph: false
  recipes:
    all: *pointcloud
  title: Optdigits
  download_mb: 0.2
  counts: {nodes: 5620, features: 64, classes: 10}
  files:
    - url: https://github.com/EpistasisLab/pmlb/raw/037f3e621119/datasets/classification/optdigits
      folder: pmlb
      sha256:
        optdigits.tsv.gz: 9c7fee638e6c594594b341f20fdea947071368f283864438665ad40c3cccd40b

letter:
  <<: *pmlb
  title: Letter
  download_mb: 0.2
  counts: {nodes: 18668, features: 16, classes: 26}
  seeds_per_job: 2
  files:
    - url: https://github.com/EpistasisLab/pmlb/raw/037f3e621119/datasets/classification/letter
      folder: pmlb
      sha256:
        letter.tsv.gz: 3625cf5ad30cc57081ad3c2d4ec81de36cf1e7a701fbf6c3ed7c285832c37f4e

segmentation:
  <<: *pmlb
  title: Segmentation
  download_mb: 0.1
  counts: {nodes: 2086, features: 19, classes: 7}
  files:
    - url: https://github.com/EpistasisLab/pmlb/raw/037f3e621119/datasets/classification/segmentation
      folder: pmlb
      sha256:
        segmentation.tsv.gz: 4b8bacb1d83ddc158984252fd940dbd027f4ac7710f7d7cfd4cc2d50bc61d75f

texture:
  <<: *pmlb
  title: Texture
  download_mb: 0.4
  counts: {nodes: 5473, features: 40, classes: 11}
  files:
    - url: https://github.com/EpistasisLab/pmlb/raw/037f3e621119/datasets/classification/texture
      folder: pmlb
      sha256:
        texture.tsv.gz: 4abcda152325d471ff8df173cb7e77bcbca31a88df76209008ee4a9d555e61a1

vehicle:
  <<: *pmlb
  title: Vehicle
  download_mb: 0.1
  counts: {nodes: 846, features: 18, classes: 4}
  files:
    - url: https://github.com/EpistasisLab/pmlb/raw/037f3e621119/datasets/classification/vehicle
      folder: pmlb
      sha256:
        vehicle.tsv.gz: d266e2ce18af9213ea9baa7be74e76d9866b7ad8f707572aeb72589f4eb98d19

vowel:
  <<: *pmlb
  title: Vowel
  download_mb: 0.1
  options: {ignore: [Train or Test, Speaker Number, Sex], group: Speaker Number}
  counts: {nodes: 990, features: 10, classes: 11}
  files:
    - url: https://github.com/EpistasisLab/pmlb/raw/037f3e621119/datasets/classification/vowel
      folder: pmlb
      sha256:
        vowel.tsv.gz: 4f69667ba312e6e2cc8c5a349141e9be989362257ed1d2f437caa47f33c262e8

mfeat-factors:
  <<: *pmlb
  title: Mfeat factors
  download_mb: 0.6
  counts: {nodes: 1994, features: 216, classes: 10}
  files:
    - url: https://github.com/EpistasisLab/pmlb/raw/037f3e621119/datasets/classification/mfeat-factors
      folder: pmlb
      sha256:
        mfeat-factors.tsv.gz: bbab5528542c7b48bac65a98d83039e756c63d6a8cda83fad6415adab6f1e38c

spambase:
  <<: *pmlb
  title: Spambase
  download_mb: 0.1
  counts: {nodes: 4207, features: 57, classes: 2}
  files:
    - url: https://github.com/EpistasisLab/pmlb/raw/037f3e621119/datasets/classification/spambase
      folder: pmlb
      sha256:
        spambase.tsv.gz: 86ea30003635540affc196305f6aa789acef80fbc492fe25400fa34f740f8847

magic:
  <<: *pmlb
  title: MAGIC
  download_mb: 0.7
  counts: {nodes: 18905, features: 10, classes: 2}
  seeds_per_job: 2
  files:
    - url: https://github.com/EpistasisLab/pmlb/raw/037f3e621119/datasets/classification/magic
      folder: pmlb
      sha256:
        magic.tsv.gz: 34edb17437831ba7fc4e0157d3d01bf36b30a31cf9e8c802211b470d81db429c

shuttle:
  <<: *pmlb
  title: Shuttle
  download_mb: 0.5
  counts: {nodes: 58000, features: 9, classes: 7}
  seeds_per_job: 2
  files:
    - url: https://github.com/EpistasisLab/pmlb/raw/037f3e621119/datasets/classification/shuttle
      folder: pmlb
      sha256:
        shuttle.tsv.gz: a80ce2e4dd57220649f9040ac1f9166e9c7fed178af5fa64c527251c7b617ad2

cpu-act:
  <<: *pmlb
  title: CPU activity
  download_mb: 0.4
  metric: r2
  counts: {nodes: 8192, features: 21, targets: 1}
  seeds_per_job: 2
  files:
    - url: https://github.com/EpistasisLab/pmlb/raw/037f3e621119/datasets/197_cpu_act
      folder: pmlb
      sha256:
        197_cpu_act.tsv.gz: d00fd6bac2eda0821a04ff10277663d211127745a19a474c0feee41a16914fdc

pol:
  <<: *pmlb
  title: Pol
  download_mb: 0.2
  metric: r2
  counts: {nodes: 14958, features: 48, targets: 1}
  seeds_per_job: 2
  files:
    - url: https://github.com/EpistasisLab/pmlb/raw/037f3e621119/datasets/201_pol
      folder: pmlb
      sha256:
        201_pol.tsv.gz: bfd1b9c6e5f6314f6ddfc285ace11381570ad688c6c857562c3155a4e478530d

houses:
  <<: *pmlb
  title: California houses
  download_mb: 0.5
  metric: r2
  counts: {nodes: 20640, features: 8, targets: 1}
  seeds_per_job: 2
  files:
    - url: https://github.com/EpistasisLab/pmlb/raw/037f3e621119/datasets/537_houses
      folder: pmlb
      sha256:
        537_houses.tsv.gz: d383fd58bb79760ffaf0b615942fd47d926a19e75a8f980b79fbe9ad479d9cbf

# Generated here, so they need no network.

spmotif-33: &motifs
  title: SP-Motif, unbiased
  credit: Generated after Wu et al. 2022
  licence: MIT
  reader: motifs
  options: {bias: 0.3333}
  task: molecules
  counts: {graphs: 12000, features: 4, classes: 3}
  official_splits: 1
  test_rows: 6000
  seeds_per_job: 1
  recipes:
    all: {protocol: official, lr: 1.0e-3, epochs: 200, batch_size: 128}
spmotif-50: {<<: *motifs, title: "SP-Motif, bias 0.5", options: {bias: 0.5}}
spmotif-60: {<<: *motifs, title: "SP-Motif, bias 0.6", options: {bias: 0.6}}
spmotif-70: {<<: *motifs, title: "SP-Motif, bias 0.7", options: {bias: 0.7}}
spmotif-80: {<<: *motifs, title: "SP-Motif, bias 0.8", options: {bias: 0.8}}
spmotif-90: {<<: *motifs, title: "SP-Motif, bias 0.9", options: {bias: 0.9}}

blocks: &blocks
  title: Block model
  credit: Generated after Sun et al. 2024
  licence: MIT
  reader: blocks
  options: &six_blocks {classes: 6, size: 1000, within: 0.02, between: 0.001, features: 32, noise: 4}
  counts: {nodes: 6000, features: 32, classes: 6}
  seeds_per_job: 5
  recipes:
    all: {protocol: random, weight_decay: 5.0e-4, epochs: 300}
blocks-sparse: {<<: *blocks, title: "Block model, sparse", options: {<<: *six_blocks, within: 0.01}}

mixing-0: &mixing
  title: Synthetic, h = 0
  credit: Generated after the PRAT paper
  licence: MIT
  reader: mixing
  options: {homophily: 0}
  counts: {nodes: 1000, edges: 4000, features: 1000, classes: 5}
  recipes:
    all: {protocol: random, lr: 2.0e-3, weight_decay: 5.0e-4}
mixing-10: {<<: *mixing, title: "Synthetic, h = 0.1", options: {homophily: 0.1}}
mixing-20: {<<: *mixing, title: "Synthetic, h = 0.2", options: {homophily: 0.2}}
mixing-30: {<<: *mixing, title: "Synthetic, h = 0.3", options: {homophily: 0.3}}
mixing-40: {<<: *mixing, title: "Synthetic, h = 0.4", options: {homophily: 0.4}}
mixing-50: {<<: *mixing, title: "Synthetic, h = 0.5", options: {homophily: 0.5}}
mixing-60: {<<: *mixing, title: "Synthetic, h = 0.6", options: {homophily: 0.6}}
mixing-70: {<<: *mixing, title: "Synthetic, h = 0.7", options: {homophily: 0.7}}
mixing-80: {<<: *mixing, title: "Synthetic, h = 0.8", options: {homophily: 0.8}}
mixing-90: {<<: *mixing, title: "Synthetic, h = 0.9", options: {homophily: 0.9}}
mixing-100: {<<: *mixing, title: "Synthetic, h = 1", options: {homophily: 1}}
mixing-50-negative0: {<<: *mixing, title: "Synthetic, index (5, 0, 0)", options: {homophily: 0.5, index: [5, 0, 0]}}
mixing-50-negative1: {<<: *mixing, title: "Synthetic, index (4, 0, 1)", options: {homophily: 0.5, index: [4, 0, 1]}}
mixing-50-negative2: {<<: *mixing, title: "Synthetic, index (3, 0, 2)", options: {homophily: 0.5, index: [3, 0, 2]}}

# Each has a seed of its own, as verdicts pool them as independent datasets.
planted-e: &planted
  title: Planted in E (generated)
  credit: Generated by lgi
  licence: MIT
  has_graph: false
  reader: planted
  options: {signature: E, seed: 0}
  counts: {nodes: 1000, features: 64, classes: 5}
  recipes:
    all: *pointcloud
planted-h: {<<: *planted, title: Planted in H (generated), options: {signature: H, seed: 1}}
planted-s: {<<: *planted, title: Planted in S (generated), options: {signature: S, seed: 2}}
planted-hs: {<<: *planted, title: Planted in H × S (generated), options: {signature: HS, seed: 3}}
